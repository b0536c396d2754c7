// CUDA's own logarithms, to stand beside ours.
#pragma once

#include <cstdint>

namespace ufkit::bench {

/// Queues logf, log or cuda::std::log, by type character, in the same dense kernel that ours runs in.
void launch_cuda_log(char dtype, void* input, void* output, std::int64_t count, void* stream);

}  // namespace ufkit::bench
