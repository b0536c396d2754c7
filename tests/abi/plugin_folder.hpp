// A scratch folder of plugins, made from the libraries that CMakeLists.txt builds here.
#pragma once

#include "support/checks.hpp"
#include "support/environment.hpp"
#include "support/scratch_folder.hpp"

namespace ufkit::test {

inline std::filesystem::path bare_library(const std::string& name) {
  return build_folder() / "abi-plugins" / ("lib" + name + ".so");
}

/// Those made with the SDK, which have an emulated build.
inline std::filesystem::path generated_table(const std::string& name) {
  return test_plugin_folder().parent_path() / "abi-plugins" / (name + ".json");
}

class PluginFolder : public ScratchFolder {
 public:
  std::filesystem::path library(const std::string& name) const { return path() / ("lib" + name + ".so"); }

  /// The ufunc of a new plugin over a copy of odd.cpp's library, which is not opened yet.
  Ufunc add(const std::string& name) const {
    std::filesystem::copy_file(bare_library("odd"), library(name));
    const auto table = write(name + ".json", R"({"format": 1, "plugin": ")" + name +
                                                 R"(", "ufuncs": {"negate": {"loops": ["d->d"]}}})");
    return Registry({}).load(table).plugins.at(0).ufuncs.at(0);
  }
};

}  // namespace ufkit::test
