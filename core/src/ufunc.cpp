#include "ufkit/ufunc.hpp"

#include "core/src/dispatch/direct.hpp"
#include "core/src/dispatch/dispatch.hpp"
#include "registry/src/names.hpp"
#include "typetables/src/text.hpp"
#include "ufkit/errors.hpp"

namespace ufkit {

Results Ufunc::call(std::span<const Input> inputs, const CallOptions& options) const {
  detail::check_operand_counts(entry().spec(), inputs.size(), options.out.size());
  if (!detail::try_direct_call(entry(), inputs, options)) return detail::dispatch(entry(), inputs, options);
  Results results;
  for (const auto& out : options.out) results.push_back(*out);
  return results;
}

Array Ufunc::call_for_one(std::initializer_list<Input> inputs, const CallOptions& options) const {
  if (entry().spec().nout() != 1) {
    throw TypeError(
        detail::concat(name(), " has ", nout(), " outputs. Use call({inputs...}), which returns them all"));
  }
  detail::check_operand_counts(entry().spec(), inputs.size(), options.out.size());
  if (detail::try_direct_call(entry(), inputs, options)) return *options.out[0];
  return std::move(detail::dispatch(entry(), inputs, options)[0]);
}

Ufunc ufunc(std::string_view name) { return Registry::global().find(name); }

Ufunc Namespace::ufunc(std::string_view name) const {
  detail::Names names;
  for (const PluginInfo& plugin : plugins) names.add(plugin);
  return names.find(name, skipped);
}

Namespace load(const std::filesystem::path& path) { return Namespace(Registry::global().load(path)); }

}  // namespace ufkit
