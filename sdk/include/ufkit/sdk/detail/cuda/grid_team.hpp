// The members of a team on the GPU. Its size is a run-time value, so one kernel serves them all. A collective
// team is a power of two lanes of a warp, a block, or several blocks of a cooperative launch.
#pragma once

#include "ufkit/sdk/detail/cuda/grid.hpp"
#include "ufkit/sdk/detail/cuda/words.hpp"

namespace ufkit::sdk::detail {

/// Of a collective kernel.
inline constexpr uint32_t team_block = 256;
/// A team of several blocks has one of these in global memory to count arrivals, and then one for each block.
inline constexpr int meeting_slot_bytes = 256;

struct GridMembers {
  /// Independent loads for each thread to have in flight.
  static constexpr int partial_sums = 4;

  uint32_t rank;
  uint32_t size;
  char* meeting;

  UFKIT_DEVICE_FN Range share(int64_t begin, int64_t end) const { return {begin + rank, end, size}; }

  UFKIT_DEVICE_FN void sync() const {
    if (size <= warp_size) {
      if (size > 1) sync_lanes(lanes(size));
      return;
    }
    sync_block();
    if (size == team_block) return;
    if (thread_index() == 0) meet_blocks(reinterpret_cast<uint64_t*>(meeting), size / team_block);
    sync_block();
  }

  template <class Value, class Combine>
  UFKIT_DEVICE_FN Value reduce(Value mine, Combine combine) const {
    if (size <= warp_size) return size == 1 ? mine : reduce_lanes(mine, combine, size, size);
    // The second pass is over the blocks' results. A loop, so that the code is there once.
    uint32_t holders = team_block;
    UFKIT_NO_UNROLL
    for (bool is_last = size == team_block;; is_last = true) {
      mine = reduce_block(mine, combine, holders);
      if (is_last) return mine;

      const uint32_t blocks = size / team_block;
      const auto slot = [&](uint32_t block) {
        return reinterpret_cast<Value*>(meeting + (block + 1) * int64_t{meeting_slot_bytes});
      };
      if (thread_index() == 0) *slot(rank / team_block) = mine;
      sync();
      holders = math::min(blocks, uint32_t{team_block});
      for (uint32_t block = thread_index(); block < blocks; block += team_block) {
        mine = block < team_block ? *slot(block) : combine(mine, *slot(block));
      }
      sync();
    }
  }

  /// A bitonic network in which every comparison points the same way, so it needs no padding to a power of
  /// two.
  template <class T, class Less>
  UFKIT_DEVICE_FN void sort(Out<T, 1> values, Less less) const {
    const int64_t count = values.size();
    UFKIT_NO_UNROLL
    for (int64_t half_run = 1; half_run < count; half_run *= 2) {
      UFKIT_NO_UNROLL
      for (int64_t gap = half_run; gap > 0; gap /= 2) {
        for (int64_t pair = rank;; pair += size) {
          const int64_t low = 2 * pair - (pair & (gap - 1));
          if (low >= count) break;
          const int64_t high = low ^ (gap == half_run ? 2 * gap - 1 : gap);
          if (high >= count) continue;
          const T first = load_element<T>(values.address(low), 0);
          const T second = load_element<T>(values.address(high), 0);
          if (!less(second, first)) continue;
          store_element(values.address(low), 0, second);
          store_element(values.address(high), 0, first);
        }
        sync();
      }
    }
  }

 private:
  /// The mask of this thread's group of `width` lanes.
  static UFKIT_DEVICE_FN uint32_t lanes(uint32_t width) {
    return ~0U >> (warp_size - width) << (thread_index() % warp_size & ~(width - 1));
  }

  /// The words of a value, which need not have a default constructor.
  template <class Value>
  using WordCopy = Group<uint32_t, (sizeof(Value) + 3) / 4>;

  template <class Value>
  static UFKIT_DEVICE_FN Value from_lane(Value value, uint32_t mask, uint32_t lane) {
    WordCopy<Value> words{};
    copy_bytes(&words, &value, sizeof value);
    UFKIT_UNROLL
    for (uint32_t& word : words.items) word = shuffle(mask, word, lane);
    copy_bytes(&value, &words, sizeof value);
    return value;
  }

  /// Over the first `holders` of a group of `width` lanes, as a tree. Every lane gets the first one's result.
  template <class Value, class Combine>
  static UFKIT_DEVICE_FN Value reduce_lanes(Value mine, Combine combine, uint32_t width, uint32_t holders) {
    const uint32_t mask = lanes(width);
    const uint32_t lane = thread_index() % warp_size;
    const uint32_t place = lane & (width - 1);
    UFKIT_NO_UNROLL
    for (uint32_t gap = width / 2; gap > 0; gap /= 2) {
      const Value theirs = from_lane(mine, mask, lane ^ gap);
      if (place < gap && place + gap < holders) mine = combine(mine, theirs);
    }
    return from_lane(mine, mask, lane - place);
  }

  /// Over the block's first `holders` threads.
  template <class Value, class Combine>
  static UFKIT_DEVICE_FN Value reduce_block(Value mine, Combine combine, uint32_t holders) {
    UFKIT_SHARED Group<WordCopy<Value>, team_block / warp_size> of_warp;
    const uint32_t warp = thread_index() / warp_size;
    mine = reduce_lanes(mine, combine, warp_size, holders - math::min(holders, warp * warp_size));
    if (thread_index() % warp_size == 0) copy_bytes(&of_warp[static_cast<int>(warp)], &mine, sizeof mine);
    sync_block();
    copy_bytes(&mine, &of_warp[0], sizeof mine);
    UFKIT_NO_UNROLL
    for (uint32_t other = 1; other * warp_size < holders; ++other) {
      Value theirs = mine;
      copy_bytes(&theirs, &of_warp[static_cast<int>(other)], sizeof theirs);
      mine = combine(mine, theirs);
    }
    sync_block();
    return mine;
  }
};

}  // namespace ufkit::sdk::detail
