// A name for a file that must not outlive the program.
#pragma once

#include <filesystem>

namespace ufkit::cli {

/// An unused name in a folder. Whatever has that name is deleted with this object, or when SIGINT, SIGTERM or
/// SIGHUP ends the program.
class TemporaryPath {
 public:
  explicit TemporaryPath(const std::filesystem::path& folder);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

  const char* c_str() const { return path_; }

 private:
  const char* path_;
};

}  // namespace ufkit::cli
