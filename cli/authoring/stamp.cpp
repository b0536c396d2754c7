#include "authoring/stamp.hpp"

#include <sys/stat.h>

#include <fstream>

#include "typetables/src/text.hpp"

namespace ufkit::cli {
namespace {

namespace fs = std::filesystem;

std::chrono::nanoseconds since_epoch(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::string describe(const struct stat& status) {
  return detail::concat(status.st_ino, ' ', status.st_size, ' ', since_epoch(status.st_mtim).count(), ' ',
                        since_epoch(status.st_ctim).count());
}

}  // namespace

std::string file_state(const fs::path& file) {
  struct stat status{};
  return ::stat(file.c_str(), &status) == 0 ? describe(status) : "absent";
}

Stamp::Stamp(const std::string& recipe, fs::path output_folder)
    : output_folder_(std::move(output_folder)),
      recipe_hash_(std::to_string(std::hash<std::string>{}(recipe))) {
  add(recipe_hash_);
}

bool Stamp::matches(const fs::path& file) const {
  std::ifstream stream(file, std::ios::binary);
  std::string hash;
  if (!std::getline(stream, hash, '\0') || hash != recipe_hash_) return false;
  for (std::string path, state; std::getline(stream, path, '\0');) {
    if (!std::getline(stream, state, '\0') || state != file_state(output_folder_ / path)) return false;
  }
  return true;
}

void Stamp::add_inputs(const std::set<fs::path>& files, std::chrono::system_clock::time_point started) {
  for (const fs::path& file : files) {
    struct stat status{};
    const bool is_settled =
        ::stat(file.c_str(), &status) == 0 && since_epoch(status.st_ctim) < started.time_since_epoch();
    add(file);
    add(is_settled ? describe(status) : "unknown");
  }
}

void Stamp::add_output(const fs::path& name) {
  add(name);
  add(file_state(output_folder_ / name));
}

void Stamp::add(const std::string& field) { text_.append(field).push_back('\0'); }

}  // namespace ufkit::cli
