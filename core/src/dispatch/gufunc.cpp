#include "core/src/dispatch/gufunc.hpp"

#include <algorithm>

#include "core/src/array/layout.hpp"
#include "core/src/array/memory.hpp"
#include "core/src/array/state.hpp"
#include "core/src/dispatch/host.hpp"
#include "typetables/src/text.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::detail {
namespace {

/// An operand with the whole batch's axes first, and then its core's in the signature's order.
struct Arranged {
  char* data;
  DType dtype;
  Few<std::int64_t> shape;
  Few<std::int64_t> strides;
  bool is_constant;

  View view() const { return {data, dtype, shape, strides, is_constant}; }
};

Arranged arrange(const View& view, const OperandLayout& operand, const Shape& batch) {
  Arranged arranged{view.data,
                    view.dtype,
                    {batch.begin(), batch.end()},
                    Few<std::int64_t>(batch.size() - operand.batch_axes.size()),
                    view.is_constant};
  // An operand with no elements may have no memory to step through.
  const bool is_empty = element_count(view.shape) == 0;
  const auto stride = [&](std::size_t axis) {
    return is_empty ? 0 : view.broadcast_stride(axis, view.shape.size());
  };
  for (const std::size_t axis : operand.batch_axes) arranged.strides.push_back(stride(axis));
  for (const auto& axis : operand.core_axes) {
    arranged.shape.push_back(axis ? operand.shape[*axis] : 1);
    arranged.strides.push_back(axis ? stride(*axis) : 0);
  }
  return arranged;
}

bool suits(const View& view, DType dtype, const BoundLoop& loop, const Queue& queue) {
  if (std::ranges::count(view.shape, 0) > 0) return true;
  const bool is_reachable = !view.is_constant || queue.device().is_cpu();
  return view.dtype == dtype && is_reachable && is_aligned_for(view, queue) &&
         (loop.takes(UFKIT_TAKES_STRIDES) || is_contiguous(view, Order::C));
}

}  // namespace

CoreLayout lay_out_cores(const UfuncSpec& ufunc, std::size_t loop, std::span<const Input> inputs,
                         const CallOptions& options, const ParamValues& params) {
  static const Shape of_scalar;
  Few<const Shape*> shapes;
  for (const Input& input : inputs) {
    const auto* array = std::get_if<Array>(&input);
    shapes.push_back(array == nullptr ? &of_scalar : &array->shape());
  }
  for (const auto& out : options.out) shapes.push_back(out ? &out->shape() : nullptr);
  shapes.resize(ufunc.nin() + ufunc.nout());
  const ShapeOptions shaping{
      .axes = options.axes, .axis = options.axis, .keepdims = options.keepdims, .params = options.params};
  if (options.where && ufunc.is_generalized())
    throw TypeError(concat(ufunc.name, ": a ufunc with core dimensions takes no where"));
  if (options.scratch_limit < 0) throw ValueError(concat(ufunc.name, ": scratch_limit cannot be negative"));

  CoreLayout layout = match_given_cores(ufunc, shapes, shaping, params);
  // Well past any memory, and low enough that loops can count its bytes without overflow.
  constexpr std::int64_t most_scratch = std::int64_t{1} << 50;
  if (const auto dtype = ufunc.scratch_dtype(loop);
      dtype && layout.scratch_count > most_scratch / item_size(*dtype)) {
    throw OutOfMemoryError(
        concat(ufunc.name, ": one core needs scratch of ", layout.scratch_count, ' ', to_string(*dtype)));
  }
  return layout;
}

void launch_cores(const CoreLayout& layout, std::span<const View> operands, const BoundLoop& loop,
                  const Indexing* indexing, std::int64_t scratch_limit, const Queue& queue) {
  const std::size_t input_count = loop.types.inputs.size();
  const std::size_t rank = layout.batch.size();
  const auto given = [&](std::size_t i) { return arrange(operands[i], layout.operands[i], layout.batch); };
  Few<Arranged, 4> used;
  for (std::size_t i = 0; i < operands.size(); ++i) used.push_back(given(i));

  std::vector<std::pair<std::size_t, Array>> temporaries;
  Cores cores{.dims = layout.dims,
              .ndims = {},
              .shapes = {},
              .strides = {},
              .scratch_count = layout.scratch_count,
              .scratch_limit = scratch_limit};
  Views batch;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    Arranged& operand = used[i];
    if (!suits(operand.view(), operand_type(loop.types, i), loop, queue)) {
      const Arranged original = operand;
      View source = original.view();
      operand.dtype = operand_type(loop.types, i);
      const bool is_strided = loop.takes(UFKIT_TAKES_STRIDES);
      const Shape shape = is_strided ? unbroadcast_shape(source) : to_shape(operand.shape);
      source.shape = shape;
      const Array temporary = new_array(shape, operand.dtype, queue, default_memory(queue),
                                        is_strided ? Order::K : Order::C, {&source, 1});
      const View staged = view_of(temporaries.emplace_back(i, temporary).second);
      if (i < input_count) copy_elements(staged, source, queue);
      operand.data = staged.data;
      for (std::size_t axis = 0; axis < shape.size(); ++axis)
        operand.strides[axis] = staged.broadcast_stride(axis, shape.size());
    }
    batch.push_back(
        {operand.data, operand_type(loop.types, i), layout.batch, {operand.strides.data(), rank}});
    cores.ndims.push_back(static_cast<std::int32_t>(operand.shape.size() - rank));
    for (std::size_t axis = rank; axis < operand.shape.size(); ++axis) {
      cores.shapes.push_back(operand.shape[axis]);
      cores.strides.push_back(operand.strides[axis]);
    }
  }

  call_map(loop, simplify(layout.batch, as_span(batch), input_count, false, indexing), queue, &cores);
  for (const auto& [operand, temporary] : temporaries) {
    if (operand >= input_count) copy_elements(given(operand).view(), view_of(temporary), queue);
  }
}

}  // namespace ufkit::detail
