// `ufkit new`: a small plugin that works, to be edited into another.
#pragma once

#include <string>

namespace ufkit::cli {

/// Makes the folder `name` in the working directory, with NAME.json and NAME.hpp. Throws if it is there.
void write_scaffold(const std::string& name, bool is_generalized);

}  // namespace ufkit::cli
