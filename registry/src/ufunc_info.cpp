#include "ufkit/ufunc_info.hpp"

#include "registry/src/ufunc_entry.hpp"

namespace ufkit {

const std::string& UfuncInfo::name() const { return entry_->spec().name; }
std::string UfuncInfo::qualified_name() const { return plugin_name() + '.' + name(); }
const std::string& UfuncInfo::plugin_name() const { return entry_->plugin(); }
const std::string& UfuncInfo::doc() const { return entry_->spec().doc; }
std::size_t UfuncInfo::nin() const { return entry_->spec().nin(); }
std::size_t UfuncInfo::nout() const { return entry_->spec().nout(); }
const std::vector<LoopTypes>& UfuncInfo::loops() const { return entry_->spec().loops; }
bool UfuncInfo::reproducible() const { return entry_->spec().reproducible; }

std::vector<std::string> UfuncInfo::types() const {
  std::vector<std::string> texts;
  for (const LoopTypes& loop : loops()) texts.push_back(to_string(loop));
  return texts;
}

std::optional<double> UfuncInfo::max_ulp(DType output) const {
  const auto& bounds = entry_->spec().max_ulp;
  const auto found = bounds.find(output);
  return found == bounds.end() ? std::nullopt : std::optional(found->second);
}

std::vector<DeviceKind> UfuncInfo::devices() const {
  std::vector<DeviceKind> kinds;
  for (const DeviceKind kind : {DeviceKind::cpu, DeviceKind::cuda}) {
    bool has_code = false;
    for (std::size_t i = 0; i < loops().size(); ++i) has_code |= entry_->bind(i).on(kind).map != nullptr;
    if (has_code) kinds.push_back(kind);
  }
  return kinds;
}

Resolution UfuncInfo::resolve(const std::vector<InputType>& inputs, const ResolveOptions& options) const {
  return entry_->resolve(
      {inputs, options.out, options.dtype, &options.signature, options.casting, options.device});
}

}  // namespace ufkit
