// The bases that have coefficients of their own.
#pragma once

#include "ufkit/sdk/config.hpp"

namespace ufkit::sdk::detail {

enum class Base : uint8_t { e, two, ten };

}  // namespace ufkit::sdk::detail
