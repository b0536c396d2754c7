// Within this plugin alone, every launch fails as CUDA's does where a library lacks the GPU's architecture.
#include <cuda_runtime.h>

cudaError_t emulator::launch(unsigned /*blocks*/, unsigned /*threads*/, bool /*is_cooperative*/,
                             cudaStream_t /*stream*/, std::function<void()> /*kernel*/) {
  return cudaErrorNoKernelImageForDevice;
}
