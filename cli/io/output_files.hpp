// Outputs that appear whole or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/file.hpp"
#include "io/temporary_path.hpp"

namespace ufkit::cli {

/// A regular file is written beside its destination, and renamed over it once every output is complete. A
/// pipe, a device or an inherited descriptor cannot be replaced, so it is written directly.
class OutputFiles {
 public:
  /// Opens them all, so that a bad path is found before any work is done. "-" is standard output.
  explicit OutputFiles(const std::vector<std::string>& names);

  bool empty() const { return outputs_.empty(); }
  /// The new regular file that will take that output's place, or null for one that is written directly.
  std::shared_ptr<const File> replacement(std::size_t index) const {
    return outputs_[index].temporary ? outputs_[index].file : nullptr;
  }

  /// Calls `write` with the position and the file of each output, then puts them in place.
  void commit(const std::function<void(std::size_t, const File&)>& write);

 private:
  struct Output {
    std::string name;
    std::shared_ptr<const File> file;
    /// Null for an output that is written directly.
    std::unique_ptr<TemporaryPath> temporary{};
    std::filesystem::path destination{};
  };

  static Output open(const std::string& name);

  std::vector<Output> outputs_;
};

}  // namespace ufkit::cli
