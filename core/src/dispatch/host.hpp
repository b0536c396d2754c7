// The host's side of the C boundary: describes a plan, offers the services, and turns a status into an error.
#pragma once

#include "core/src/dispatch/launch.hpp"

namespace ufkit::detail {

/// The plan must be one that the loop takes as it is.
void call_map(const BoundLoop& loop, const Plan& plan, const Queue& queue);

/// On the CPU, with contiguous operands of the loop's own types.
void call_contiguous_map(const BoundLoop& loop, char* const* data, std::int64_t count);

}  // namespace ufkit::detail
