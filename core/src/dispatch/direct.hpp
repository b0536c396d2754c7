// The short way through a call that needs none of the dispatcher's steps but resolving.
#pragma once

#include "registry/src/ufunc_entry.hpp"
#include "ufkit/ufunc.hpp"

namespace ufkit::detail {

/// Runs a plain elementwise call if its operands are all given, on the CPU, of one shape, C-contiguous, of
/// the loop's types, and either the same memory or apart. That halves the cost of a small call. Otherwise it
/// does nothing and returns false, so that `dispatch` alone words the errors. The operand counts must have
/// been checked.
bool try_direct_call(const UfuncEntry& ufunc, std::span<const Input> inputs, const CallOptions& options);

}  // namespace ufkit::detail
