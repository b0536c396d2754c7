// A graph is its work in the order of capture. Memory that it frees lives as long as the graph does.
#include "emulator/capture.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "emulator/machine.hpp"

struct CUgraph_st {
  std::vector<std::function<void()>> work;
  std::vector<std::shared_ptr<void>> memory;
};

namespace emulator::capture {
namespace {

struct Capture {
  CUgraph_st graph;
  /// With whether each has been waited for since it last waited.
  std::map<cudaStream_t, bool> streams;
  std::set<void*> allocations;
  bool is_spoilt = false;
};

Capture* active = nullptr;
unsigned long long begun = 0;
thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

}  // namespace

bool is_active() { return active != nullptr; }
bool includes(cudaStream_t stream) { return is_active() && active->streams.contains(stream); }
bool forbids_waiting() { return is_active() && thread_mode == cudaStreamCaptureModeGlobal; }

cudaError_t spoil() {
  if (is_active()) active->is_spoilt = true;
  return cudaErrorStreamCaptureInvalidated;
}

void add_work(std::function<void()> work) { active->graph.work.push_back(std::move(work)); }

cudaError_t connect(cudaStream_t recorded, cudaStream_t waiting) {
  if (!includes(recorded)) return spoil();
  active->streams[recorded] = true;
  active->streams[waiting] = false;
  return cudaSuccess;
}

void add_allocation(void* data) { active->allocations.insert(data); }

cudaError_t add_free(void* data) {
  if (active->allocations.erase(data) == 0) return spoil();
  active->graph.memory.emplace_back(data, cudaFree);
  return cudaSuccess;
}

}  // namespace emulator::capture

namespace capture = emulator::capture;

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  std::swap(*mode, capture::thread_mode);
  return cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id) {
  if (id != nullptr) *id = capture::begun;
  *status = capture::includes(stream) ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  if (capture::is_active() || stream == cudaStreamLegacy) return cudaErrorInvalidValue;
  ++capture::begun;
  capture::active = new capture::Capture;
  capture::active->streams[stream] = true;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  if (!capture::includes(stream)) return cudaErrorInvalidValue;
  const std::unique_ptr<capture::Capture> ended(std::exchange(capture::active, nullptr));
  ended->streams.erase(stream);
  if (ended->is_spoilt || !std::ranges::all_of(ended->streams, [](const auto& one) { return one.second; }))
    return cudaErrorStreamCaptureInvalidated;
  *graph = new CUgraph_st(std::move(ended->graph));
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  *executable = new CUgraph_st(*graph);
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return emulator::enqueue(stream, [graph = *executable] {
    for (const auto& work : graph.work) work();
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return cudaGraphDestroy(executable); }
