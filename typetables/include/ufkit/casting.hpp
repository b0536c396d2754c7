// The two questions about a cast: does the rule allow it, and can the device do it?
#pragma once

#include <cstdint>
#include <string_view>

#include "ufkit/dtype.hpp"

namespace ufkit {

/// NumPy's rules. Arrays are always in native byte order, so `equiv` means `no`.
enum class Casting : std::uint8_t { no, equiv, safe, same_kind, unsafe };

std::string_view to_string(Casting casting);
/// Throws ValueError, with the nearest valid word.
Casting parse_casting(std::string_view text);

bool can_cast(DType from, DType to, Casting casting = Casting::safe);

enum class DeviceKind : std::uint8_t { cpu, cuda };

std::string_view to_string(DeviceKind device);

/// Whether that kind of device can convert between the types. It needs no such device to answer.
bool has_astype(DType from, DType to, DeviceKind device);

}  // namespace ufkit
