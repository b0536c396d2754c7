#include <array>
#include <atomic>

#include "emulator/machine.hpp"

namespace emulator {
namespace {

thread_local int device_of_thread = 0;
std::atomic<std::int64_t> calls{0};

}  // namespace

std::unique_lock<std::recursive_mutex> enter() {
  static std::recursive_mutex mutex;
  ++calls;
  return std::unique_lock(mutex);
}

int current_device() { return device_of_thread; }
std::int64_t call_count() { return calls; }

}  // namespace emulator

cudaError_t cudaGetLastError() { return cudaSuccess; }

const char* cudaGetErrorString(cudaError_t error) {
  constexpr std::array texts{"no error",         "invalid argument",     "invalid configuration",
                             "invalid device",   "invalid handle",       "out of memory",
                             "no device",        "no kernel image",      "not ready",
                             "implicit capture", "the capture is spoilt"};
  return texts.at(error);
}

cudaError_t cudaDriverGetVersion(int* version) {
  const auto lock = emulator::enter();
  *version = 13000;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  const auto lock = emulator::enter();
  *count = emulator::device_count;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  const auto lock = emulator::enter();
  *device = emulator::device_of_thread;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (device < 0 || device >= emulator::device_count) return cudaErrorInvalidDevice;
  emulator::device_of_thread = device;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  // The second device has no pools, so that both ways of allocating run.
  *properties = {"Emulator", 9, 0, emulator::multiprocessors, emulator::device_bytes, device == 0 ? 1 : 0};
  return cudaSuccess;
}
