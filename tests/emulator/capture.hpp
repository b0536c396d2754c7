// What streams and memory ask of the capture in progress.
#pragma once

#include <cuda_runtime.h>

namespace emulator::capture {

bool is_active();
bool includes(cudaStream_t stream);
/// Whether one is active, and this thread has not relaxed its mode.
bool forbids_waiting();

/// Makes it fail at its end, and returns the error for the call that did so.
cudaError_t spoil();

void add_work(std::function<void()> work);
/// `waiting` joins the capture, and must be waited for before its end.
cudaError_t connect(cudaStream_t recorded, cudaStream_t waiting);

/// A graph may free only what it allocated.
void add_allocation(void* data);
cudaError_t add_free(void* data);

}  // namespace emulator::capture
