// The steps of a call that differ for a ufunc with core dimensions.
#pragma once

#include "core/src/dispatch/launch.hpp"
#include "typetables/src/core_layout.hpp"
#include "ufkit/ufunc.hpp"

namespace ufkit::detail {

/// Takes the place of broadcasting.
CoreLayout lay_out_cores(const UfuncSpec& ufunc, std::size_t loop, std::span<const Input> inputs,
                         const CallOptions& options, const ParamValues& params);

/// Each operand with the whole batch's axes first, and then its core's in the signature's order.
class Arrangement {
 public:
  Arrangement(const CoreLayout& layout, std::span<const View> operands);
  Arrangement(const Arrangement&) = delete;
  Arrangement& operator=(const Arrangement&) = delete;

  std::span<const View> views() const { return as_span(views_); }

 private:
  /// Each view's shape and then its strides.
  Few<std::int64_t, 64> sizes_;
  Views views_;
};

/// As `simplify` and `launch`, for arranged operands, over the layout's batch or a piece of it that has
/// elements. Operands of another type, or of a layout that the loop does not take, go through temporaries.
void launch_cores(const CoreLayout& layout, Dims batch, std::span<const View> operands, const BoundLoop& loop,
                  const Indexing* indexing, std::int64_t scratch_limit, const Queue& queue);

}  // namespace ufkit::detail
