#include "core/src/dispatch/binding.hpp"

#include "typetables/src/text.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::detail {

BoundLoop bind(const UfuncEntry& ufunc, std::size_t loop, DeviceKind device) {
  const ufkit_entry_points& code = ufunc.bind(loop).on(device);
  const LoopTypes& types = ufunc.spec().loops[loop];
  if (code.map == nullptr) {
    throw DeviceError(concat(
        ufunc.spec().name, ": ", ufunc.library_path().string(), " has no ", to_string(device),
        " code for the loop ", to_string(types),
        device == DeviceKind::cuda ? ". Build the plugin with nvcc, or run on the cpu" : ". Run it on cuda"));
  }
  return {ufunc.spec().name, types, code, ufunc.library_path().c_str()};
}

void convert_params(const UfuncSpec& ufunc, const ParamValues& values, AbiParams& converted) {
  for (std::size_t i = 0; i < ufunc.params.size(); ++i) {
    if (const auto* real = std::get_if<double>(&values[i])) {
      converted[i].real = *real;
    } else {
      converted[i].integer = std::visit([](auto whole) { return static_cast<std::int64_t>(whole); }, values[i]);
    }
  }
}

}  // namespace ufkit::detail
