// The host's side of the C boundary: describes a plan, offers the services, and turns a status into an error.
#pragma once

#include "core/src/dispatch/launch.hpp"

namespace ufkit::detail {

/// What a gufunc's plan has beside its batch: see ufkit_plan.
struct Cores {
  Dims dims;
  PerOperand<std::int32_t> ndims;
  Few<std::int64_t, 16> shapes;
  Few<std::int64_t, 16> strides;
  std::int64_t scratch_count = 0;
  std::int64_t scratch_limit = 0;
};

/// The plan must be one that the loop takes as it is.
void call_map(const BoundLoop& loop, const Plan& plan, const Queue& queue, const Cores* cores = nullptr);

/// On the CPU, with contiguous operands of the loop's own types. Returns their first UFKIT_FAILURE.
std::uint64_t call_contiguous_map(const BoundLoop& loop, char* const* data, std::int64_t count);

}  // namespace ufkit::detail
