// The short way through a call that needs none of the dispatcher's steps but resolving. It halves the cost of
// a small call. Whatever does not suit it is left to `dispatch`, which alone words the errors.
#pragma once

#include "core/src/dispatch/launch.hpp"
#include "registry/src/ufunc_entry.hpp"
#include "ufkit/ufunc.hpp"

namespace ufkit::detail {

/// An operand that is one aligned, C-contiguous range of host memory.
struct HostRun {
  char* data;
  std::int64_t bytes;
};

/// Whether each output is apart from every other operand, or is the very same memory as an input.
bool is_safe_to_write(std::span<const HostRun> operands, std::size_t input_count);

/// The CPU loop for that request, if the ufunc is elementwise and the loop needs no cast, parameter or error
/// slot. Throws what resolving and binding do.
std::optional<BoundLoop> find_direct_loop(const UfuncEntry& ufunc, const ResolveRequest& request);

/// Each operand has `count` elements of the loop's type.
void run_direct(const BoundLoop& loop, std::span<const HostRun> operands, std::int64_t count);

/// Runs the call if its operands are all given, of one shape, and suit the functions above. Otherwise it does
/// nothing and returns false. The operand counts must have been checked.
bool try_direct_call(const UfuncEntry& ufunc, std::span<const Input> inputs, const CallOptions& options);

}  // namespace ufkit::detail
