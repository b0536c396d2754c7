// What the registry keeps for one ufunc.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "registry/src/library.hpp"
#include "registry/src/resolution_cache.hpp"
#include "typetables/src/resolve_reduction.hpp"

namespace ufkit::detail {

/// After the first time, `resolve` and `bind` take no lock and allocate nothing.
class UfuncEntry {
 public:
  UfuncEntry(UfuncSpec spec, std::string plugin, std::shared_ptr<Library> library)
      : spec_(std::move(spec)),
        plugin_(std::move(plugin)),
        library_(std::move(library)),
        bound_(spec_.loops.size()) {}

  const UfuncSpec& spec() const { return spec_; }
  const std::string& plugin() const { return plugin_; }
  const std::filesystem::path& library_path() const { return library_->path(); }

  const Resolution& resolve(const ResolveRequest& request) const { return resolutions_.get(spec_, request); }

  const Resolution& resolve_reduction(DType input, const ReduceTypeOptions& options) const {
    return detail::resolve_reduction(
        spec_, input, options,
        [this](const ResolveRequest& request) -> const Resolution& { return resolve(request); });
  }

  const LoopCode& bind(std::size_t loop) const {
    const LoopCode* code = bound_[loop].load(std::memory_order_acquire);
    if (code == nullptr) {
      code = &library_->bind(spec_, loop);
      bound_[loop].store(code, std::memory_order_release);
    }
    return *code;
  }

 private:
  UfuncSpec spec_;
  std::string plugin_;
  std::shared_ptr<Library> library_;
  mutable std::vector<std::atomic<const LoopCode*>> bound_;
  mutable ResolutionCache resolutions_;
};

}  // namespace ufkit::detail
