#include <algorithm>
#include <cstdlib>

#include "core/src/array/layout.hpp"
#include "core/src/methods/reduction.hpp"
#include "core/src/methods/trees.hpp"
#include "typetables/src/text.hpp"
#include "ufkit/ufunc.hpp"

namespace ufkit {
namespace detail {
namespace {

std::optional<Scalar> identity_of(const UfuncSpec& ufunc, const Reduction& reduction) {
  if (!ufunc.reduction.identity) return std::nullopt;
  return reduction.as_start(
      std::visit([](auto value) { return Scalar::typed(value); }, *ufunc.reduction.identity));
}

/// The kept axes and then the reduced, without those of size 1.
Block reduced_last(const Block& block, const AxisSet& reduced) {
  Block sorted{block.data, block.dtype, {}, {}, false, block.owner};
  for (const bool takes_reduced : {false, true}) {
    for (std::size_t axis = 0; axis < block.shape.size(); ++axis) {
      if (reduced[axis] == takes_reduced && block.shape[axis] != 1)
        sorted = sorted.with_last_axis(block.shape[axis], block.strides[axis]);
    }
  }
  return sorted;
}

/// Makes one of each two axes from `first` on that follow each other in memory.
Block merged(Block block, std::size_t first) {
  for (std::size_t inner = first; inner < block.shape.size(); ++inner) {
    for (std::size_t outer = first; outer < block.shape.size(); ++outer) {
      if (outer == inner || block.strides[outer] != block.strides[inner] * block.shape[inner]) continue;
      block.shape[inner] *= block.shape[outer];
      return merged(block.moving_last(outer).at(0), first);
    }
  }
  return block;
}

/// Over every axis that the result lacks.
void reduce_trailing(const Operation& operation, const Fold& work) {
  const std::size_t kept = work.result.shape.size();
  Block rest = merged(work.lines, kept);
  if (rest.shape.size() == kept) rest = rest.with_last_axis(1, 0);
  while (rest.shape.size() > kept + 1) {
    // The longest first, which leaves the least.
    const auto longest =
        std::max_element(rest.shape.begin() + static_cast<std::ptrdiff_t>(kept), rest.shape.end());
    const Block lines = rest.moving_last(longest - rest.shape.begin());
    const Block totals = lines.at(0).allocate_like(operation.result_type(), operation.queue());
    fold_long(operation, {nullptr, lines, totals, false, true});
    rest = merged(totals, kept);
  }
  fold_long(operation, {work.start, rest, work.result, false, work.may_reorder});
}

/// With the axes from `kept` on as one.
Block flattened(const Operation& operation, const Block& block, std::size_t kept) {
  if (block.shape.size() == kept) return block.with_last_axis(1, 0);
  if (block.shape.size() == kept + 1) return block;
  const Block dense = Block::allocate(block.shape, block.dtype, operation.queue());
  operation.copy(dense, block);
  return merged(dense, kept);
}

void reduce_where(const Operation& operation, const Fold& work, const Block& mask,
                  const std::optional<Scalar>& identity) {
  if (!work.may_reorder || !identity) {
    const std::size_t kept = work.result.shape.size();
    reduce_masked(operation,
                  {work.start, flattened(operation, work.lines, kept), work.result, false, work.may_reorder},
                  flattened(operation, mask, kept));
    return;
  }
  const Block filled = work.lines.allocate_like(operation.result_type(), operation.queue());
  operation.copy(filled, Block::of(*identity));
  operation.copy(filled, work.lines, &mask);
  reduce_trailing(operation, {work.start, filled, work.result, false, true});
}

/// The result's shape, with the input's strides.
Block result_model(const Array& input, const AxisSet& reduced, bool keepdims) {
  Block model{.dtype = input.dtype()};
  for (std::size_t axis = 0; axis < input.shape().size(); ++axis) {
    if (!reduced[axis] || keepdims)
      model = model.with_last_axis(reduced[axis] ? 1 : input.shape()[axis], input.strides()[axis]);
  }
  return model;
}

void check_has_no_need_of_start(const Reduction& reduction, const Array& input, const AxisSet& reduced,
                                bool has_mask) {
  constexpr std::string_view remedy = " needs a value to start from, and there is no identity. Pass initial";
  if (has_mask) throw ValueError(concat(reduction.name(), ": where", remedy));
  for (std::size_t axis = 0; axis < input.shape().size(); ++axis) {
    if (reduced[axis] && input.shape()[axis] == 0)
      throw ValueError(concat(reduction.name(), ": the empty axis ", axis, remedy));
  }
}

}  // namespace
}  // namespace detail

Array Ufunc::reduce(const Array& x, const ReduceOptions& options) const {
  using namespace detail;
  CallOptions call = as_call_options(options);
  call.where = options.where;
  const std::string method = method_name(entry().spec(), "reduce");
  const AxisSet reduced = reduced_axes(method, options.axis, x);
  Reduction reduction(entry(), method, x, std::move(call));
  if (reduced.count() > 1 && !reduction.may_reorder())
    throw ValueError(concat(reduction.name(), " is not reorderable, so it takes one axis at a time"));
  if (options.where && !broadcasts_to(options.where->shape(), x.shape())) {
    throw ShapeError(concat(reduction.name(), ": where has shape ", to_string(options.where->shape()),
                            ", which does not broadcast to the array's, ", to_string(x.shape())));
  }
  const std::optional<Scalar> identity = identity_of(entry().spec(), reduction);
  const std::optional<Scalar> first = options.initial        ? reduction.as_start(*options.initial)
                                      : options.use_identity ? identity
                                                             : std::nullopt;
  if (!first) check_has_no_need_of_start(reduction, x, reduced, options.where.has_value());

  const Block model = result_model(x, reduced, options.keepdims);
  reduction.stage(model.shape, model.view(), false);
  const Operation& operation = reduction.operation();
  const Block result = reduction.result().squeezed(0, model.shape.size());
  const Block start = first ? Block::of(*first) : Block{};
  if (x.size() == 0) {
    operation.copy(result, start);
    return reduction.deliver();
  }
  const Block lines = reduced_last(reduction.input(), reduced);
  const Fold work{first ? &start : nullptr, lines, result, false, reduction.may_reorder()};
  if (options.where) {
    reduce_where(operation, work, reduced_last(reduction.mask(), reduced), identity);
  } else {
    reduce_trailing(operation, work);
  }
  return reduction.deliver();
}

}  // namespace ufkit
