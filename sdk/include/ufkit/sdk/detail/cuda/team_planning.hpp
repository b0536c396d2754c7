// Choosing a gufunc's team. These are pure host functions. The percentages of copy bandwidth quoted are of
// hand-written trials of `(n),(n),(n)->(n),(n),(n)` in float64 on an NVIDIA H200.
#pragma once

#include "ufkit/sdk/detail/cuda/core_kernel.hpp"
#include "ufkit/sdk/detail/cuda/planning.hpp"

namespace ufkit::sdk::detail {

struct TeamChoice {
  int64_t size = 1;
  bool across_batch = false;
};

struct CoreFacts {
  /// Of the largest core.
  int64_t elements = 0;
  /// Whether that operand is denser along the batch, as when components are stored first.
  bool is_batch_fastest = false;
};

/// Among the operands from `first` on.
inline CoreFacts largest_core(const Work& work, int first) {
  constexpr int64_t shortest_coalesced = 16;
  CoreFacts largest;
  for (int i = 0, start = 0; i < work.operand_count(); start += work.core_ndims[i++]) {
    const int64_t batch_stride = std::abs(work.stride(i, work.ndim - 1));
    CoreFacts core{1, batch_stride != 0 && work.shape[work.ndim - 1] >= shortest_coalesced};
    for (int axis = start; axis < start + work.core_ndims[i]; ++axis) {
      core.elements *= work.core_shapes[axis];
      if (work.core_shapes[axis] > 1 && std::abs(work.core_strides[axis]) < batch_stride)
        core.is_batch_fastest = false;
    }
    if (i >= first && core.elements > largest.elements) largest = core;
  }
  return largest;
}

/// A member for each output element reached 98-99%, against 86% for a block looping over 10^4. Members that
/// would move fewer than 24 bytes take several elements. Short rows get just their own number of lanes.
inline TeamChoice choose_split_team(const Work& work, int element_bytes) {
  const CoreFacts core = largest_core(work, work.input_count);
  const int64_t members =
      std::clamp<int64_t>(divide_up(core.elements, divide_up(24, element_bytes)), 1, most_per_launch);
  return {members <= warp_size ? members : divide_up(members, warp_size) * warp_size, core.is_batch_fastest};
}

/// `cores` run at once, on a GPU that can hold `resident_blocks` of the kernel. A reduction costs each member
/// about as much as a few elements do, so it takes at least that many.
inline TeamChoice choose_collective_team(const Work& work, int64_t cores, int64_t resident_blocks) {
  constexpr int64_t least_elements = 4;
  const CoreFacts core = largest_core(work, 0);
  const int64_t resident_threads = resident_blocks * team_block;
  if (core.is_batch_fastest && 4 * cores >= resident_threads) return {};
  const int64_t wanted = std::max<int64_t>(1, core.elements / least_elements);
  const bool warps_fill_the_gpu = cores * warp_size >= resident_threads;
  if (wanted < (warps_fill_the_gpu ? 4 * team_block : team_block / 2)) {
    return {static_cast<int64_t>(std::bit_floor(std::min<uint64_t>(wanted, warp_size)))};
  }
  // Blocks meet through global memory, which pays only with four times the elements again.
  return {team_block * std::max<int64_t>(1, std::min(resident_blocks / cores, wanted / (4 * team_block)))};
}

/// All but the scratch and the meetings.
template <int Count, int Axes>
Launch<CoreArguments<Count, Axes>> plan_cores(const Work& work, TeamChoice team, int block) {
  Launch<CoreArguments<Count, Axes>> launch;
  auto& arguments = launch.arguments;
  start_walk(arguments.walk, work);
  int64_t cores = 1;
  for (int axis = work.ndim - 1; axis >= 0; --axis) cores *= extend_walk(arguments.walk, work, axis, 1, {});
  arguments.threads = static_cast<uint32_t>(cores * team.size);
  arguments.team_size = static_cast<uint32_t>(team.size);
  arguments.fastest = Divider::by(static_cast<uint32_t>(team.across_batch ? cores : team.size));
  arguments.across_batch = team.across_batch;
  arguments.scratch_count = work.scratch_count;
  std::copy_n(work.core_shapes, Axes, arguments.geometry.sizes.items);
  std::copy_n(work.core_strides, Axes, arguments.geometry.strides.items);
  arguments.call = call_arguments_of(work);
  launch.blocks = divide_up(arguments.threads, block);
  return launch;
}

}  // namespace ufkit::sdk::detail
