#include "core/src/fusion/cuda/kernel_store.hpp"

#include <map>

#include "core/src/fusion/cuda/disk_cache.hpp"
#include "typetables/src/text.hpp"

namespace ufkit::detail {
namespace {

/// `identify` stands for a plugin's IR.
template <class Identify>
std::string describe(const Glue& glue, KernelKind kind, int compute_capability, Identify identify) {
  std::string text = concat(kernel_expression(kind), ' ', compute_capability, '\n', glue.source);
  for (const StepLibrary& library : glue.libraries) text += concat(identify(library.bytes), '\n');
  return text;
}

LinkedKernel read_or_link(const Glue& glue, KernelKind kind, int compute_capability) {
  const std::string key = digest_of(toolkit_settings() + describe(glue, kind, compute_capability, digest_of));
  if (auto cached = read_cached_kernel(key)) return std::move(*cached);
  LinkedKernel linked = link_kernel(glue, kind, compute_capability);
  write_cached_kernel(key, linked);
  return linked;
}

}  // namespace

StoredKernel& StoredKernel::of(const Glue& glue, KernelKind kind, int compute_capability) {
  static std::mutex mutex;
  // Never destroyed, since CUDA may read a kernel's code at any later launch.
  static auto& kernels = *new std::map<std::string, StoredKernel>;
  // No plugin is unloaded, so here an address is as good as a digest.
  const std::string key = describe(glue, kind, compute_capability, [](std::string_view bytes) {
    return static_cast<const void*>(bytes.data());
  });
  std::unique_lock all(mutex);
  StoredKernel& stored = kernels[key];
  all.unlock();

  const std::lock_guard own(stored.mutex_);
  if (stored.kernel_.code.empty()) stored.kernel_ = read_or_link(glue, kind, compute_capability);
  return stored;
}

void* StoredKernel::handle() {
  const std::lock_guard lock(mutex_);
  if (handle_ == nullptr) handle_ = load_kernel(kernel_);
  return handle_;
}

}  // namespace ufkit::detail
