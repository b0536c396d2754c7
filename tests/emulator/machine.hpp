// What the emulator's parts share.
#pragma once

#include <cuda_runtime.h>

#include <mutex>

namespace emulator {

inline constexpr int device_count = 2;
inline constexpr std::size_t device_bytes = std::size_t{1} << 32;

/// Every emulated call holds this, so the whole machine does one thing at a time.
std::unique_lock<std::recursive_mutex> enter();

int current_device();

/// How many emulated calls and launches the process has made.
std::int64_t call_count();
std::int64_t launch_count();

/// Makes each device seem to have just so many bytes beyond those in use. Zero lifts the limit.
void limit_memory(std::size_t bytes);

/// The stream must belong to the current device.
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

/// Runs the blocks last first, and a block's threads in turn from barrier to barrier. Only in a cooperative
/// launch may a block wait for another. A deadlock aborts the program.
void run_grid(unsigned blocks, unsigned threads, bool is_cooperative, const std::function<void()>& kernel);

}  // namespace emulator
