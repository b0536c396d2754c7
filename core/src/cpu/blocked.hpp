// Running a contiguous loop over any plan.
#pragma once

#include "core/src/dispatch/plan.hpp"
#include "core/src/function_ref.hpp"

namespace ufkit::detail::cpu {

/// Takes a pointer for each operand, to contiguous and aligned elements of the loop's types, and their count.
using ContiguousLoop = FunctionRef<void(char* const*, std::int64_t)>;

/// Adds threads alone, for operands that are already what the loop takes.
void run_contiguous(char* const* data, std::int64_t count, const LoopTypes& types, ContiguousLoop loop);

/// Adds threads, strides, casts, any alignment and the mask, through buffers on the stack. The loop never
/// sees a masked element, so a value that would trap it can be masked away.
void run_blocked(const Plan& plan, const LoopTypes& types, ContiguousLoop loop);

}  // namespace ufkit::detail::cpu
