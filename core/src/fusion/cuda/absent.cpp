// Stands in for this folder in a build without CUDA.
#include "core/src/fusion/cuda/linked_program.hpp"

namespace ufkit::detail {

class LinkedProgram::State {};

LinkedProgram::LinkedProgram(const Program& /*program*/) {}
LinkedProgram::~LinkedProgram() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static): the real ones have state
std::optional<std::string> LinkedProgram::obstacle(int /*compute_capability*/) const {
  return "this ufkit was built without CUDA";
}

std::optional<ufkit_status> LinkedProgram::launch(const ufkit_plan& /*plan*/,
                                                  const ufkit_host& /*host*/) const {
  return std::nullopt;
}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace ufkit::detail
