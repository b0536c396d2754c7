// From a resolved loop to code that can be launched.
#pragma once

#include <array>

#include "core/src/dispatch/launch.hpp"
#include "registry/src/ufunc_entry.hpp"
#include "typetables/src/params.hpp"

namespace ufkit::detail {

/// Throws PluginError, or DeviceError if the library has no code for that kind of device.
BoundLoop bind(const UfuncEntry& ufunc, std::size_t loop, DeviceKind device);

ufkit_param to_abi(const ParamValue& value);

using AbiParams = std::array<ufkit_param, UFKIT_MAX_PARAMS>;

void convert_params(const UfuncSpec& ufunc, const ParamValues& values, AbiParams& converted);

}  // namespace ufkit::detail
