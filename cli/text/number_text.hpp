#pragma once

#include <string>

#include "ufkit/scalar.hpp"

namespace ufkit::cli {

/// A literal with the fewest digits that give the same value again in the scalar's dtype.
std::string number_text(const Scalar& value);

}  // namespace ufkit::cli
