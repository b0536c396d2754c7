// Choosing a kernel and its geometry. These are pure host functions, instantiated for each number of operands
// and not for each loop.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

#include "ufkit/abi.h"
#include "ufkit/sdk/detail/cuda/dense_kernel.hpp"
#include "ufkit/sdk/detail/cuda/general_kernel.hpp"
#include "ufkit/sdk/detail/cuda/tiled_kernel.hpp"

namespace ufkit::sdk::detail {

inline int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

inline int size_of(char dtype) { return LoopElements::size_of(dtype); }

/// A plan, with the types that its loop computes in.
struct Work : ufkit_plan {
  const char* loop_dtypes;
  int param_count;
  /// For a reduce or a scan, each operand's stride along the lines.
  const int64_t* steps = nullptr;

  int operand_count() const { return input_count + output_count; }
  int64_t stride(int operand, int axis) const { return strides[operand * ndim + axis]; }
  int64_t mask_stride(int axis) const { return mask == nullptr ? 0 : mask_strides[axis]; }
  int64_t index_stride(int axis) const { return error_slot == nullptr ? 0 : index_strides[axis]; }
  bool is_constant(int operand) const { return (constants >> operand & 1) != 0; }
  bool is_cast(int operand) const { return dtypes[operand] != loop_dtypes[operand]; }
  bool has_mask_or_cast() const {
    return mask != nullptr || std::memcmp(dtypes, loop_dtypes, operand_count()) != 0;
  }

  /// Whether each run of `width` elements along the last axis is contiguous and aligned for one access.
  bool is_packed(int operand, int width) const {
    const int size = size_of(dtypes[operand]);
    auto addresses = reinterpret_cast<std::uintptr_t>(data[operand]);
    if (steps != nullptr) addresses |= static_cast<std::uintptr_t>(steps[operand]);
    for (int axis = 0; axis < ndim - 1; ++axis)
      addresses |= static_cast<std::uintptr_t>(stride(operand, axis));
    return stride(operand, ndim - 1) == size && addresses % smaller(size * width, pack_bytes) == 0;
  }
};

template <int Count>
Addresses<Count> addresses_of(const Work& work) {
  Addresses<Count> addresses{};
  for (int i = 0; i < Count; ++i) {
    if (!work.is_constant(i)) {
      addresses.data[i] = work.data[i];
      continue;
    }
    const int size = size_of(work.dtypes[i]);
    auto* bytes = reinterpret_cast<char*>(&addresses.constant[i]);
    for (int at = 0; at < pack_bytes; at += size) std::memcpy(bytes + at, work.data[i], size);
  }
  return addresses;
}

inline CallArguments call_arguments_of(const Work& work) {
  CallArguments call{{}, work.error_slot, work.index_origin};
  if (work.param_count > 0) std::memcpy(&call.params, work.params, work.param_count * sizeof(Param));
  return call;
}

/// Kernels index with 31 bits, and padding may add half as much again.
inline constexpr int64_t most_per_launch = int64_t{1} << 30;

/// Cuts the work into pieces of at most `most_elements` and `most_axes`, and visits each until told false.
template <int Count, class Visit>
bool for_each_piece(const Work& work, int64_t most_elements, int most_axes, Visit visit) {
  const int64_t* end = work.shape + work.ndim;
  const bool has_few_axes =
      std::count_if(work.shape, end, [](int64_t size) { return size > 1; }) <= most_axes;
  if (has_few_axes && std::accumulate(work.shape, end, int64_t{1}, std::multiplies()) <= most_elements)
    return visit(work);

  const auto axis =
      static_cast<int>(std::find_if(work.shape, end, [](int64_t size) { return size > 1; }) - work.shape);
  // A power of two keeps the second piece as well aligned as the first.
  const auto cut = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(work.shape[axis] - 1)));
  std::array<int64_t, UFKIT_MAX_DIMS> shape{};
  std::copy(work.shape, end, shape.begin());
  Work piece = work;
  piece.shape = shape.data();
  shape[axis] = cut;
  if (!for_each_piece<Count>(piece, most_elements, most_axes, visit)) return false;

  std::array<char*, Count> data{};
  for (int i = 0; i < Count; ++i) data[i] = work.data[i] + cut * work.stride(i, axis);
  piece.data = data.data();
  if (work.mask != nullptr) piece.mask += cut * work.mask_strides[axis];
  piece.index_origin += cut * work.index_stride(axis);
  shape[axis] = work.shape[axis] - cut;
  return for_each_piece<Count>(piece, most_elements, most_axes, visit);
}

/// Starts each operand's track at its address.
template <int Tracks>
void start_walk(Walk<Tracks>& walk, const Work& work) {
  for (int i = 0; i < work.operand_count(); ++i) walk.origin[i] = reinterpret_cast<int64_t>(work.data[i]);
}

/// Adds an axis, taken `scale` elements at a time, as the slowest so far. The tracks after the operands' take
/// `further` steps for each element. Returns how many positions it has.
template <int Tracks>
int64_t extend_walk(Walk<Tracks>& walk, const Work& work, int axis, int64_t scale,
                    std::initializer_list<int64_t> further) {
  const int64_t size = divide_up(work.shape[axis], scale);
  if (size == 1) return size;
  auto& added = walk.axes[walk.axis_count++];
  added.size = Divider::by(static_cast<uint32_t>(size));
  added.index_step = work.index_stride(axis) * scale;
  int track = 0;
  for (; track < work.operand_count(); ++track) added.step[track] = work.stride(track, axis) * scale;
  for (const int64_t step : further) added.step[track++] = step * scale;
  return size;
}

inline bool suits_dense(const Work& work, int pack) {
  if (work.ndim != 1 || work.has_mask_or_cast()) return false;
  for (int i = 0; i < work.operand_count(); ++i) {
    if (!work.is_constant(i) && !work.is_packed(i, pack)) return false;
  }
  return true;
}

/// The axis to tile with the last one, or -1 if no input is transposed enough to gain from it.
inline int axis_to_tile(const Work& work) {
  const int last = work.ndim - 1;
  if (work.has_mask_or_cast() || work.shape[last] < shortest_tiled_axis) return -1;
  for (int i = 0; i < work.input_count; ++i) {
    int fastest = last;
    for (int axis = 0; axis < last; ++axis) {
      const int64_t stride = std::abs(work.stride(i, axis));
      if (work.shape[axis] >= shortest_tiled_axis && stride != 0 &&
          stride < std::abs(work.stride(i, fastest)))
        fastest = axis;
    }
    if (fastest != last) return fastest;
  }
  return -1;
}

template <class Arguments>
struct Launch {
  Arguments arguments{};
  int64_t blocks = 1;
};

/// `group` is a thread's elements, and `block` a block's threads.
template <int Count>
Launch<DenseArguments<Count>> plan_dense(const Work& work, int group, int block) {
  const int64_t tile = int64_t{block} * group;
  const int64_t tiles = group == 1 ? 0 : work.shape[0] / tile;  // a tile would then be like the leftovers
  return {{addresses_of<Count>(work), work.shape[0], static_cast<uint32_t>(tiles), call_arguments_of(work),
           work.index_stride(0)},
          tiles + divide_up(work.shape[0] - tiles * tile, block)};
}

template <int Count>
Launch<TiledArguments<Count>> plan_tiled(const Work& work, int row_axis, int side) {
  Launch<TiledArguments<Count>> launch;
  auto& arguments = launch.arguments;
  const int last = work.ndim - 1;
  arguments.operands = addresses_of<Count>(work);
  arguments.call = call_arguments_of(work);
  arguments.index_down = work.index_stride(row_axis);
  arguments.index_across = work.index_stride(last);
  arguments.rows = work.shape[row_axis];
  arguments.columns = work.shape[last];
  for (int i = 0; i < Count; ++i) {
    const int64_t down = work.stride(i, row_axis);
    const int64_t across = work.stride(i, last);
    const bool transposed = i < work.input_count && down != 0 && std::abs(down) < std::abs(across);
    arguments.tile[i] = transposed ? TileOperand{down, across, true} : TileOperand{across, down, false};
  }
  start_walk(arguments.walk, work);
  for (int axis = last; axis >= 0; --axis) {
    const int is_row = axis == row_axis ? 1 : 0;
    const int is_column = axis == last ? 1 : 0;
    launch.blocks *=
        extend_walk(arguments.walk, work, axis, is_row + is_column > 0 ? side : 1, {is_row, is_column});
  }
  return launch;
}

/// The innermost axis that fills a thread's group and, with those inside it, a warp; else the longest. It is
/// -1 if every axis has a stride past 32 bits.
inline int choose_run_axis(const Work& work, int group) {
  int longest = -1;
  int64_t elements = 1;
  for (int axis = work.ndim - 1; axis >= 0; --axis) {
    const int64_t length = work.shape[axis];
    elements *= length;
    bool is_narrow = std::in_range<int32_t>(work.mask_stride(axis));
    for (int i = 0; i < work.operand_count(); ++i)
      is_narrow = is_narrow && std::in_range<int32_t>(work.stride(i, axis));
    if (!is_narrow) continue;
    const bool wastes_little = 4 * divide_up(length, group) * group <= 5 * length;
    if (wastes_little && elements >= int64_t{warp_size} * group) return axis;
    if (longest < 0 || length > work.shape[longest]) longest = axis;
  }
  return longest;
}

/// How many threads stand side by side along the run, when each position of it holds `inner` threads.
inline int64_t threads_along_run(int64_t length, int64_t inner, int group, int block) {
  const int64_t tiles = divide_up(length, divide_up(block, inner) * group);
  const int64_t balanced = divide_up(length, tiles * group);
  // Multiples of 8 threads keep accesses on whole 32-byte sectors.
  const int64_t unit = 8 / std::gcd(inner, int64_t{8});
  return balanced < 2 * unit ? balanced : divide_up(balanced, unit) * unit;
}

/// `width` is the elements in a pack.
template <int Count>
Launch<GeneralArguments<Count>> plan_general(const Work& work, int group, int width, int block) {
  Launch<GeneralArguments<Count>> launch;
  auto& arguments = launch.arguments;
  const int run = choose_run_axis(work, group);
  const int64_t length = run < 0 ? 1 : work.shape[run];

  bool in_packs = run == work.ndim - 1;
  for (int i = 0; i < Count; ++i) {
    const auto stride = static_cast<int32_t>(run < 0 ? 0 : work.stride(i, run));
    const bool packed = work.is_packed(i, width) && (i < work.input_count || !work.is_cast(i));
    arguments.run[i] = {stride, work.dtypes[i], size_of(work.dtypes[i]), packed};
    in_packs = in_packs && (packed || stride == 0);
  }
  for (RunOperand& operand : arguments.run) operand.packed = operand.packed && in_packs;
  arguments.operands = addresses_of<Count>(work);
  arguments.call = call_arguments_of(work);
  arguments.index_stride = run < 0 ? 0 : work.index_stride(run);
  arguments.has_mask = work.mask != nullptr;
  arguments.mask_stride = static_cast<int32_t>(run < 0 ? 0 : work.mask_stride(run));

  start_walk(arguments.walk, work);
  arguments.walk.origin[arguments.mask_track] = reinterpret_cast<int64_t>(work.mask);
  int64_t inner = 1;
  int64_t outer = 1;
  for (int axis = work.ndim - 1; axis >= 0; --axis) {
    if (axis != run)
      (axis > run ? inner : outer) *= extend_walk(arguments.walk, work, axis, 1, {work.mask_stride(axis)});
  }

  const auto across = static_cast<int32_t>(threads_along_run(length, inner, group, block));
  const int64_t tiles = divide_up(length, int64_t{across} * group);
  arguments.threads = static_cast<uint32_t>(inner * across * tiles * outer);
  arguments.inner = Divider::by(static_cast<uint32_t>(inner));
  arguments.across = Divider::by(static_cast<uint32_t>(across));
  arguments.tiles = Divider::by(static_cast<uint32_t>(tiles));
  arguments.tile_gap = across * group;
  arguments.thread_gap = in_packs ? width : 1;
  arguments.pack_gap = across * width;
  arguments.element_gap = in_packs ? 1 : across;
  arguments.run_length = static_cast<int32_t>(length);
  launch.blocks = divide_up(arguments.threads, block);
  return launch;
}

}  // namespace ufkit::sdk::detail
