#include "io/output_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace ufkit::cli {
namespace {

std::shared_ptr<const File> open_direct(const std::string& name, const Destination& destination) {
  const auto& [path, descriptor] = destination;
  File file(
      descriptor ? duplicate_inherited(*descriptor) : ::open(path.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC),
      name, "cannot write");
  if (::isatty(file.descriptor()) != 0) {
    throw std::runtime_error(name + ": a terminal cannot show a .npy file; leave out -o to print the result");
  }
  return std::make_shared<const File>(std::move(file));
}

/// As far as this user and the file system allow.
void copy_owner_and_mode(const struct stat& model, const File& file) {
  std::ignore = ::fchown(file.descriptor(), static_cast<uid_t>(-1), model.st_gid);
  std::ignore = ::fchmod(file.descriptor(), model.st_mode & ACCESSPERMS);
  std::ignore = ::fchown(file.descriptor(), model.st_uid, static_cast<gid_t>(-1));
}

}  // namespace

OutputFiles::Output OutputFiles::open(const std::string& name) {
  const Destination destination = name == "-" ? Destination{.descriptor = STDOUT_FILENO} : follow_links(name);
  if (destination.descriptor) return {name, open_direct(name, destination)};

  struct stat old{};
  const bool exists = ::stat(destination.path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) throw_from_errno(name, "cannot write");
  if (exists && !S_ISREG(old.st_mode)) return {name, open_direct(name, destination)};
  // Renaming would get round a read-only file's protection.
  if (exists && ::access(destination.path.c_str(), W_OK) != 0) throw_from_errno(name, "cannot write");

  const std::filesystem::path folder = destination.path.parent_path();
  auto temporary = std::make_unique<TemporaryPath>(folder);
  const std::string failure = "cannot create a file in " + folder.string();
  const mode_t mode = exists ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  File file(::open(temporary->c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), name, failure);
  if (exists) copy_owner_and_mode(old, file);
  return {name, std::make_shared<const File>(std::move(file)), std::move(temporary), destination.path};
}

OutputFiles::OutputFiles(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    Output output = open(name);
    if (output.temporary && std::ranges::count(outputs_, output.destination, &Output::destination) > 0) {
      throw std::runtime_error(name + ": two outputs cannot go to the same file");
    }
    outputs_.push_back(std::move(output));
  }
}

void OutputFiles::commit(const std::function<void(std::size_t, const File&)>& write) {
  // What can be taken back comes first.
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    if (!outputs_[i].temporary) continue;
    write(i, *outputs_[i].file);
    outputs_[i].file->sync();
  }
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    if (!outputs_[i].temporary) write(i, *outputs_[i].file);
  }
  for (const Output& output : outputs_) {
    if (output.temporary && std::rename(output.temporary->c_str(), output.destination.c_str()) != 0) {
      throw_from_errno(output.name, "cannot replace it");
    }
  }
  outputs_.clear();
}

}  // namespace ufkit::cli
