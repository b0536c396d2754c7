#pragma once

#include "io/file.hpp"
#include "ufkit/array.hpp"

namespace ufkit::cli {

/// The array is in host memory, and `npy_can_hold` its dtype.
void write_npy(const Array& array, const File& file);

}  // namespace ufkit::cli
