// Stands in for runtime.cpp in a build without CUDA.
#include "core/src/cuda/runtime.hpp"

namespace ufkit::detail::cuda {

const Availability& availability() {
  static const Availability none{.reason = "this ufkit was built without CUDA"};
  return none;
}

}  // namespace ufkit::detail::cuda
