#pragma once

#include "core/src/dispatch/operands.hpp"
#include "registry/src/ufunc_entry.hpp"
#include "ufkit/ufunc.hpp"

namespace ufkit::detail {

/// Throws unless the outputs can be written and are apart, and the mask is bool.
void check_outputs_and_mask(std::string_view ufunc, const GivenArrays& arrays);

/// One call of a ufunc, from its arguments to its queued work. The operand counts must have been checked.
Results dispatch(const UfuncEntry& entry, std::span<const Input> inputs, const CallOptions& options);

}  // namespace ufkit::detail
