// A program on a GPU without linking: each step's own kernel in turn, through temporaries.
#pragma once

#include "core/src/fusion/program.hpp"
#include "ufkit/queue.hpp"

namespace ufkit::detail {

/// The plan may have strides, a mask and constants. Throws what a launch does.
void run_step_by_step(const Program& program, const ufkit_plan& plan, const Queue& queue);

}  // namespace ufkit::detail
