// All that kernels know of the grid. The tests supply these few CUDA names to run kernels as plain C++.
#pragma once

#include "ufkit/sdk/config.hpp"

#define UFKIT_DEVICE_FN __device__ __forceinline__
#define UFKIT_KERNEL(threads) __global__ void __launch_bounds__(threads)
/// A kernel's parameter that can be indexed at run time without being copied to local memory.
#define UFKIT_KERNEL_PARAMETER const __grid_constant__
#define UFKIT_SHARED __shared__

#if defined(__CUDA_ARCH__)
#define UFKIT_NO_UNROLL _Pragma("unroll 1")
#else
#define UFKIT_NO_UNROLL
#endif

namespace ufkit::sdk::detail {

UFKIT_DEVICE_FN uint32_t thread_index() { return threadIdx.x; }
UFKIT_DEVICE_FN uint32_t block_index() { return blockIdx.x; }
UFKIT_DEVICE_FN void sync_block() { __syncthreads(); }

/// Kernels sum addresses as integers, which keeps the base out of each access's arithmetic.
UFKIT_DEVICE_FN char* global_pointer(int64_t address) {
  // Global addresses are the same in the generic space; this tells the compiler which space it is in.
  return static_cast<char*>(__cvta_global_to_generic(static_cast<uint64_t>(address)));
}

}  // namespace ufkit::sdk::detail
