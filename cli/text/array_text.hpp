#pragma once

#include <string>

#include "ufkit/array.hpp"

namespace ufkit::cli {

/// A line with the dtype and shape, then the values as nested lists. As in NumPy, an array of more than 1000
/// elements shows only the ends of each axis.
std::string array_text(const Array& array);

}  // namespace ufkit::cli
