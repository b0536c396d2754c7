#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

#include "emulator/capture.hpp"
#include "emulator/machine.hpp"

struct CUmemPoolHandle_st {
  int device;
};

namespace {

using emulator::enter;

struct Allocation {
  std::size_t bytes;
  cudaMemoryType type;
  int device;
};

std::map<const char*, Allocation>& allocations() {
  static auto* const all = new std::map<const char*, Allocation>;
  return *all;
}

std::size_t bytes_in_use = 0;
std::size_t most_in_use = 0;

cudaError_t allocate(void** data, std::size_t bytes, cudaMemoryType type) {
  const auto lock = enter();
  if (type == cudaMemoryTypeDevice && most_in_use != 0 && bytes_in_use + bytes > most_in_use)
    return cudaErrorMemoryAllocation;
  if (bytes > emulator::device_bytes || posix_memalign(data, 256, bytes) != 0)
    return cudaErrorMemoryAllocation;
  // Junk, so that reading too early does not find zeros or an earlier result.
  std::memset(*data, 0xcd, std::min<std::size_t>(bytes, 1 << 24));
  allocations()[static_cast<char*>(*data)] = {bytes, type, emulator::current_device()};
  if (type == cudaMemoryTypeDevice) bytes_in_use += bytes;
  return cudaSuccess;
}

cudaError_t release(void* data) {
  const auto lock = enter();
  const Allocation freed = allocations().extract(static_cast<char*>(data)).mapped();
  if (freed.type == cudaMemoryTypeDevice) bytes_in_use -= freed.bytes;
  std::free(data);
  return cudaSuccess;
}

}  // namespace

void emulator::limit_memory(std::size_t bytes) {
  cudaDeviceSynchronize();
  most_in_use = bytes == 0 ? 0 : bytes_in_use + bytes;
}

cudaError_t cudaMalloc(void** data, std::size_t bytes) { return allocate(data, bytes, cudaMemoryTypeDevice); }
cudaError_t cudaMallocHost(void** data, std::size_t bytes) {
  return allocate(data, bytes, cudaMemoryTypeHost);
}
cudaError_t cudaMallocManaged(void** data, std::size_t bytes) {
  return allocate(data, bytes, cudaMemoryTypeManaged);
}
cudaError_t cudaFree(void* data) { return release(data); }
cudaError_t cudaFreeHost(void* data) { return release(data); }

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* settings) {
  if (emulator::capture::forbids_waiting()) return emulator::capture::spoil();
  *pool = new CUmemPoolHandle_st{settings->location.id};
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/, void* /*value*/) {
  return cudaSuccess;
}
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t /*pool*/, std::size_t /*bytes*/) { return cudaSuccess; }

cudaError_t cudaMallocFromPoolAsync(void** data, std::size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  if (pool->device != emulator::current_device()) return cudaErrorInvalidValue;
  const cudaError_t error = cudaMalloc(data, bytes);
  if (error == cudaSuccess && emulator::capture::includes(stream)) emulator::capture::add_allocation(*data);
  return error;
}

cudaError_t cudaFreeAsync(void* data, cudaStream_t stream) {
  if (emulator::capture::includes(stream)) return emulator::capture::add_free(data);
  return emulator::enqueue(stream, [data] { release(data); });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const auto lock = enter();
  *attributes = {cudaMemoryTypeUnregistered, -1, nullptr};
  const auto* byte = static_cast<const char*>(pointer);
  const auto after = allocations().upper_bound(byte);
  if (after == allocations().begin()) return cudaSuccess;
  const auto& [start, allocation] = *std::prev(after);
  if (byte < start + allocation.bytes) *attributes = {allocation.type, allocation.device, pointer};
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t stream) {
  return emulator::enqueue(stream, [=] { std::memset(to, byte, bytes); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  return emulator::enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int /*to_device*/, const void* from, int /*from_device*/,
                                std::size_t bytes, cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
}
