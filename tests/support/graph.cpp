#include "support/graph.hpp"

#include <stdexcept>

#ifdef UFKIT_TEST_CUDA
#include <cuda_runtime.h>
#endif

namespace ufkit::test {

#ifdef UFKIT_TEST_CUDA
std::function<void()> capture(const Queue& queue, const std::function<void()>& work) {
  static constexpr auto check = [](cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
  };
  auto* stream = static_cast<cudaStream_t>(queue.stream());
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  try {
    work();
  } catch (...) {
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  check(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph, 0));
  cudaGraphDestroy(graph);
  return [stream, kept = std::shared_ptr<std::remove_pointer_t<cudaGraphExec_t>>(
                      executable, cudaGraphExecDestroy)] { check(cudaGraphLaunch(kept.get(), stream)); };
}
#else
std::function<void()> capture(const Queue& /*queue*/, const std::function<void()>& /*work*/) {
  throw std::runtime_error("built without CUDA");
}
#endif

}  // namespace ufkit::test
