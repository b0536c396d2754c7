#include <deque>
#include <map>

#include "emulator/capture.hpp"
#include "emulator/machine.hpp"

namespace emulator {
namespace {

struct Stream {
  int device = 0;
  std::deque<std::function<void()>> pending{};
  std::size_t done = 0;

  std::size_t queued() const { return done + pending.size(); }

  void run_until(std::size_t position) {
    while (done < position) {
      const auto work = std::move(pending.front());
      pending.pop_front();
      ++done;
      work();
    }
  }
};

/// A destroyed stream stays here, since its work still has to run. Legacy streams are keyed by device.
std::map<std::pair<cudaStream_t, int>, Stream>& streams() {
  static auto* const all = new std::map<std::pair<cudaStream_t, int>, Stream>;
  return *all;
}

Stream& find(cudaStream_t handle) {
  if (handle != cudaStreamLegacy) return streams().at({handle, 0});
  return streams().try_emplace({handle, current_device()}, Stream{current_device()}).first->second;
}

std::int64_t launches = 0;

}  // namespace

cudaError_t enqueue(cudaStream_t stream, std::function<void()> work) {
  const auto lock = enter();
  if (find(stream).device != current_device()) return cudaErrorInvalidResourceHandle;
  if (capture::includes(stream)) {
    capture::add_work(std::move(work));
  } else {
    find(stream).pending.push_back(std::move(work));
  }
  return cudaSuccess;
}

cudaError_t launch(unsigned blocks, unsigned threads, bool is_cooperative, cudaStream_t stream,
                   std::function<void()> kernel) {
  if (blocks == 0 || blocks > 0x7fffffff || threads == 0 || threads > 1024)
    return cudaErrorInvalidConfiguration;
  if (is_cooperative && blocks > multiprocessors * blocks_per_multiprocessor)
    return cudaErrorInvalidConfiguration;
  const auto lock = enter();
  ++launches;
  return enqueue(stream,
                 [=, kernel = std::move(kernel)] { run_grid(blocks, threads, is_cooperative, kernel); });
}

std::int64_t launch_count() { return launches; }

}  // namespace emulator

using emulator::enter;

struct CUevent_st {
  int device = emulator::current_device();
  emulator::Stream* stream = nullptr;
  std::size_t position = 0;
  /// Set if it was recorded during a capture.
  cudaStream_t captured_on = nullptr;
};

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const auto lock = enter();
  *stream = reinterpret_cast<cudaStream_t>(16 + emulator::streams().size());
  emulator::streams()[{*stream, 0}].device = emulator::current_device();
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const auto lock = enter();
  emulator::find(stream).device = -1;  // so that any later use is an error
  return cudaSuccess;
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  const auto lock = enter();
  *device = emulator::find(stream).device;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const auto lock = enter();
  if (emulator::capture::includes(stream) || emulator::capture::forbids_waiting())
    return emulator::capture::spoil();
  emulator::find(stream).run_until(emulator::find(stream).queued());
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const auto lock = enter();
  if (emulator::capture::is_active()) return emulator::capture::spoil();
  for (auto& [handle, stream] : emulator::streams()) stream.run_until(stream.queued());
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const auto lock = enter();
  if (emulator::find(stream).device != event->device) return cudaErrorInvalidResourceHandle;
  event->captured_on = emulator::capture::includes(stream) ? stream : nullptr;
  event->stream = &emulator::find(stream);
  event->position = event->stream->queued();
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  if (event->captured_on != nullptr) return emulator::capture::connect(event->captured_on, stream);
  if (emulator::capture::includes(stream)) return emulator::capture::spoil();
  return emulator::enqueue(stream, [recorded = *event] { recorded.stream->run_until(recorded.position); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const auto lock = enter();
  if (event->captured_on != nullptr) return emulator::capture::spoil();
  return event->stream->done >= event->position ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}
