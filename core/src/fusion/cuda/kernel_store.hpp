// The process's linked kernels. Equal glue shares one, so tracing or unpickling a function again links
// nothing.
#pragma once

#include <mutex>

#include "core/src/fusion/cuda/toolkit.hpp"

namespace ufkit::detail {

/// Thread-safe.
class StoredKernel {
 public:
  /// From memory, else from the disk, else linked now. It lasts as long as the process. Throws Obstacle.
  static StoredKernel& of(const Glue& glue, KernelKind kind, int compute_capability);

  /// As load_kernel.
  void* handle();

 private:
  std::mutex mutex_;
  LinkedKernel kernel_;
  void* handle_ = nullptr;
};

}  // namespace ufkit::detail
