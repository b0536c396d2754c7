// From a parsed expression to a ufunc.
#pragma once

#include "formula/parse.hpp"
#include "ufkit/fuse.hpp"

namespace ufkit::cli {

/// Its inputs are those names, in order. Throws FormulaError; or ValueError, for a name that it does not use.
Fused fuse_formula(const Formula& formula, const std::vector<std::string>& names);

}  // namespace ufkit::cli
