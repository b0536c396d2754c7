// Choosing the kernel and geometry of a reduce or a scan. These are pure host functions.
//
// Neither kernel shares a line between blocks. The host has cut long reorderable lines into pieces.
#pragma once

#include "ufkit/sdk/detail/cuda/planning.hpp"
#include "ufkit/sdk/detail/cuda/row_kernel.hpp"

namespace ufkit::sdk::detail {

/// Work whose shape is that of the batch, and whose `steps` are set.
struct FoldWork : Work {
  bool keeps_steps;

  int64_t length() const { return core_shapes[0]; }
  bool has_start() const { return data[0] != nullptr; }
};

/// With a warp to a line, the threads still count in 31 bits.
inline constexpr int64_t most_lines_per_launch = most_per_launch / warp_size;

inline bool suits_rows(const FoldWork& work) {
  if (work.may_reorder == 0 || work.length() <= longest_column_row || work.length() > most_per_launch)
    return false;
  for (int axis = 0; axis < work.ndim; ++axis) {
    const int64_t stride = std::abs(work.stride(1, axis));
    if (work.shape[axis] > 1 && stride != 0 && stride < std::abs(work.steps[1])) return false;
  }
  return std::in_range<int32_t>(work.steps[1]) && std::in_range<int32_t>(work.steps[2]);
}

/// `group` is a thread's elements, `width` those in a pack, and `block` a block's threads.
inline Launch<RowArguments> plan_rows(const FoldWork& work, int group, int width, int block) {
  Launch<RowArguments> launch;
  RowArguments& arguments = launch.arguments;
  const uint64_t members =
      std::min<uint64_t>(std::bit_ceil<uint64_t>(divide_up(work.length(), group)), warp_size);
  arguments.crew_bits = std::countr_zero(members);
  arguments.pack_gap = static_cast<int32_t>(members) * width;
  arguments.element_gap = 1;
  arguments.run_length = static_cast<int32_t>(work.length());
  arguments.has_start = work.has_start();
  arguments.keeps_steps = work.keeps_steps;
  arguments.operands = addresses_of<3>(work);
  arguments.call = call_arguments_of(work);
  for (int i = 1; i < 3; ++i) {
    const int size = size_of(work.dtypes[i]);
    auto addresses = reinterpret_cast<int64_t>(work.data[i]);
    for (int axis = 0; axis < work.ndim; ++axis) addresses |= work.shape[axis] > 1 ? work.stride(i, axis) : 0;
    const bool packed = work.steps[i] == size && addresses % smaller(size * width, pack_bytes) == 0;
    arguments.run[i] = {static_cast<int32_t>(work.steps[i]), work.dtypes[i], size, packed};
  }
  start_walk(arguments.walk, work);
  int64_t lines = 1;
  for (int axis = work.ndim - 1; axis >= 0; --axis) lines *= extend_walk(arguments.walk, work, axis, 1, {});
  arguments.lines = static_cast<uint32_t>(lines);
  launch.blocks = divide_up(lines * static_cast<int64_t>(members), block);
  return launch;
}

inline Launch<ColumnArguments> plan_columns(const FoldWork& work, int group, int width, int block) {
  const auto [lines, blocks] = plan_general<3>(work, group, width, block);
  const int64_t stretch = work.may_reorder == 0 ? 1 : work.keeps_steps ? work.length() : column_stretch;
  return {{lines, work.length(), work.steps[1], work.steps[2], stretch, work.has_start(), work.keeps_steps},
          blocks};
}

}  // namespace ufkit::sdk::detail
