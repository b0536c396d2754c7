#include "core/src/methods/rows.hpp"

#include "core/src/array/state.hpp"
#include "core/src/cpu/gather.hpp"
#include "core/src/cuda/runtime.hpp"
#include "core/src/dispatch/host.hpp"
#include "typetables/src/text.hpp"
#include "ufkit/creation.hpp"

namespace ufkit::detail {
namespace {

/// The plan's operands are the row, the offsets and the rows.
void move_on_cpu(const Plan& plan, int axis, std::array<char*, 3> data, bool puts) {
  if (axis == plan.ndim() - 1) {
    cpu::move_displaced({data[0], plan.stride(0, axis), data[1], plan.stride(1, axis)}, data[2],
                        plan.stride(2, axis), plan.shape[axis], facts(plan.dtypes[0]).size, puts);
    return;
  }
  for (std::int64_t i = 0; i < plan.shape[axis]; ++i) {
    const auto moved = [&](std::size_t operand) { return data[operand] + i * plan.stride(operand, axis); };
    move_on_cpu(plan, axis + 1, {moved(0), moved(1), moved(2)}, puts);
  }
}

void move_rows(const Block& row, const Offsets& offsets, const Block& rows, const Queue& queue, bool puts) {
  const Array list = wrap(offsets.data(), {std::ssize(offsets)}).to_device(queue);
  Block listed = Block::of(view_of(list));
  for (std::size_t axis = 0; axis < row.shape.size(); ++axis) listed = listed.with_last_axis(1, 0);
  const Plan plan = simplify(rows.shape, as_span({row.view(), listed.view(), rows.view()}), 2, false);
  if (queue.device().is_cpu()) {
    move_on_cpu(plan, 0, {plan.data[0], plan.data[1], plan.data[2]}, puts);
    return;
  }
  const LoopTypes types{{row.dtype, DType::int64}, {row.dtype}};
  call_map({puts ? "put" : "take", types, cuda::runtime().move_rows_loop(puts)}, plan, queue);
}

}  // namespace

Block take_rows(const Block& row, const Offsets& offsets, const Queue& queue) {
  Block rows = row.with_last_axis(std::ssize(offsets), INT64_MAX)
                   .moving(row.shape.size(), 0)
                   .allocate_like(row.dtype, queue);
  move_rows(row, offsets, rows, queue, false);
  return rows;
}

void put_rows(const Block& row, const Offsets& offsets, const Block& rows, const Queue& queue) {
  move_rows(row, offsets, rows, queue, true);
}

Array host_indices(std::string_view method, const Array& indices) {
  const DTypeKind kind = kind_of(indices.dtype());
  if (kind != DTypeKind::signed_integer && kind != DTypeKind::unsigned_integer && indices.size() > 0)
    throw IndexError(concat(method, ": indices must be integers, not ", to_string(indices.dtype())));
  Array host = indices.to_device(Queue::cpu());
  if (host.dtype() == DType::int64 && state_of(host).is_host_run) return host;
  host = host.astype(DType::int64, {.order = Order::C});
  if (kind == DTypeKind::unsigned_integer) {
    for (std::int64_t& index : std::span(static_cast<std::int64_t*>(host.data()), host.size()))
      index = index < 0 ? INT64_MAX : index;
  }
  return host;
}

}  // namespace ufkit::detail
