// The steps of a call that differ for a ufunc with core dimensions.
#pragma once

#include "core/src/dispatch/launch.hpp"
#include "typetables/src/core_layout.hpp"
#include "ufkit/ufunc.hpp"

namespace ufkit::detail {

/// Takes the place of broadcasting.
CoreLayout lay_out_cores(const UfuncSpec& ufunc, std::size_t loop, std::span<const Input> inputs,
                         const CallOptions& options, const ParamValues& params);

/// As `simplify` and `launch`, over a batch that has elements. Operands of another type, or of a layout that
/// the loop does not take, go through temporaries.
void launch_cores(const CoreLayout& layout, std::span<const View> operands, const BoundLoop& loop,
                  const Indexing* indexing, std::int64_t scratch_limit, const Queue& queue);

}  // namespace ufkit::detail
