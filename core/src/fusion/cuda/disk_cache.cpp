// A file holds a line with the digest of its key and of what follows, a line with the kernel's name, and the
// code. It is renamed into place, so a reader sees all of it or none.
#include "core/src/fusion/cuda/disk_cache.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

#include "typetables/src/text.hpp"

namespace ufkit::detail {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

std::optional<fs::path> file_for(const std::string& key) {
  const fs::path within = fs::path("kernels") / key;
  if (const fs::path own = from_environment("UFKIT_CACHE_DIR"); !own.empty()) return own / within;
  if (const fs::path all = from_environment("XDG_CACHE_HOME"); all.is_absolute())
    return all / "ufkit" / within;
  if (const fs::path home = from_environment("HOME"); home.is_absolute())
    return home / ".cache/ufkit" / within;
  return std::nullopt;
}

std::string seal_of(const std::string& key, const LinkedKernel& kernel) {
  return digest_of(key + kernel.name + '\n' + kernel.code);
}

}  // namespace

std::string digest_of(std::string_view bytes) {
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::ns::oid())(bytes.data(), bytes.size()));
}

std::optional<LinkedKernel> read_cached_kernel(const std::string& key) {
  const auto path = file_for(key);
  std::error_code ignored;
  if (!path || !fs::is_regular_file(*path, ignored)) return std::nullopt;
  std::ifstream file(*path, std::ios::binary);
  std::string seal;
  LinkedKernel kernel;
  std::getline(std::getline(file, seal), kernel.name);
  kernel.code = concat(file.rdbuf());
  return seal == seal_of(key, kernel) ? std::optional(std::move(kernel)) : std::nullopt;
}

void write_cached_kernel(const std::string& key, const LinkedKernel& kernel) {
  const auto path = file_for(key);
  if (!path) return;
  std::error_code error;
  fs::create_directories(path->parent_path(), error);
  const fs::path draft = concat(path->string(), '.', std::random_device{}());
  std::ofstream file(draft, std::ios::binary);
  file << seal_of(key, kernel) << '\n' << kernel.name << '\n' << kernel.code;
  file.close();
  if (file) fs::rename(draft, *path, error);
  fs::remove(draft, error);
}

}  // namespace ufkit::detail
