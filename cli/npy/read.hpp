#pragma once

#include <string>

#include "ufkit/array.hpp"

namespace ufkit::cli {

/// The next array in a .npy file or a pipe, in host memory and native byte order. Errors name the file.
Array read_npy(const std::string& name);

}  // namespace ufkit::cli
