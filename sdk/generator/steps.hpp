// The code that lets a plugin's elementwise loops be steps of a fused CUDA kernel.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ufkit::generator {

/// What the build compiles steps.cu to.
inline constexpr const char* steps_fatbin = "steps.fatbin";

struct StepCode {
  /// steps.cu: a device function for each loop.
  std::string functions;
  /// blobs.cpp: the fatbin's bytes, and `step_blobs` with one for each loop.
  std::string blobs;
};

/// `loops` are types in loops.hpp. Symbols differ between plugins whose `identity` does. The fatbin is to be
/// in `folder`, or if that is empty where the compiler runs.
StepCode emit_steps(const std::vector<std::string>& loops, const std::string& identity,
                    const std::filesystem::path& folder);

}  // namespace ufkit::generator
