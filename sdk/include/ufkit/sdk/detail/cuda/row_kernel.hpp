// Reduce and scan for reorderable lines whose own elements lie side by side.
//
// A crew of up to a warp takes one line, a tile at a time, in interleaved packs. Members meet only through
// shuffles, in an order that the plan fixes. An element past the end is loaded from within the line; a
// reduction skips it, and in a scan it reaches only others past the end.
#pragma once

#include "ufkit/sdk/detail/cuda/column_kernel.hpp"

namespace ufkit::sdk::detail {

/// The operands are the start, the line and the result. `RunGroup` reads the first three fields.
struct RowArguments {
  int32_t pack_gap;
  int32_t element_gap;
  int32_t run_length;
  uint32_t lines;
  /// A crew has 2 to this power members.
  uint32_t crew_bits;
  bool has_start;
  bool keeps_steps;
  RunOperand run[3];
  Addresses<3> operands;
  CallArguments call;
  Walk<3> walk;  // over the lines
};

template <class L>
struct RowCrew {
  using T = Folded<L>;
  static constexpr int size = RowTuning<L>::elements;
  static constexpr int width = RowTuning<L>::pack;
  using Elements = RunGroup<size, width>;
  using Values = Group<T, size>;

  const RowArguments& arguments;
  Group<int64_t, 3> addresses;
  Combine<L> combine;
  int32_t members;
  int32_t member;

  UFKIT_DEVICE_FN void run() {
    T total{};
    bool has_total = arguments.has_start && arguments.keeps_steps;
    if (has_total) total = start();
    UFKIT_NO_UNROLL
    for (int32_t tile = 0; tile < arguments.run_length; tile += members * size) {
      const int32_t first = tile + member * width;
      const bool has_any = first < arguments.run_length;
      const Elements group(arguments, has_any ? first : 0);
      Values values = group.template read<FoldCasts<L>, T>(addresses[1], arguments.run[1]);
      if (arguments.keeps_steps) {
        scan_tile(values, total, has_total);
        write(group, values, first);
      } else if (has_any) {
        reduce_own(values, first);
        total = has_total ? combine(total, values[0]) : values[0];
      }
      has_total = true;
    }
    if (!arguments.keeps_steps) finish_reduction(total);
  }

 private:
  UFKIT_DEVICE_FN T start() const {
    return arguments.operands.data[0] == nullptr ? arguments.operands.constant[0].template as<T>()
                                                 : load<T>(global_pointer(addresses[0]));
  }

  UFKIT_DEVICE_FN int32_t position(int32_t first, int i) const {
    return first + i / width * arguments.pack_gap + i % width;
  }

  /// Every member must call it. Members wrap around.
  UFKIT_DEVICE_FN T from_member(T value, int32_t other) const {
    const uint32_t leader = thread_index() % warp_size - member;
    const uint32_t mask = ~0U >> (warp_size - members) << leader;
    auto words = to_words(value);
    UFKIT_UNROLL
    for (auto& word : words.word) word = shuffle(mask, word, leader + (other & (members - 1)));
    return from_words<T>(words);
  }

  UFKIT_DEVICE_FN void reduce_own(Values& values, int32_t first) {
    UFKIT_UNROLL
    for (int gap = 1; gap < size; gap *= 2) {
      UFKIT_UNROLL
      for (int i = 0; i < size; i += 2 * gap) {
        if (position(first, i + gap) < arguments.run_length) values[i] = combine(values[i], values[i + gap]);
      }
    }
  }

  UFKIT_DEVICE_FN void finish_reduction(T total) {
    UFKIT_NO_UNROLL
    for (int32_t gap = 1; gap < members; gap *= 2) {
      const T other = from_member(total, member + gap);
      if (member % (2 * gap) == 0 && (member + gap) * width < arguments.run_length)
        total = combine(total, other);
    }
    if (member == 0)
      store(global_pointer(addresses[2]), arguments.has_start ? combine(start(), total) : total);
  }

  /// `total` covers all that came before the tile, and afterwards the tile too.
  UFKIT_DEVICE_FN void scan_tile(Values& values, T& total, bool has_total) {
    UFKIT_UNROLL
    for (int pack = 0; pack < size; pack += width) {
      UFKIT_UNROLL
      for (int i = pack + 1; i < pack + width; ++i) values[i] = combine(values[i - 1], values[i]);
      T through_mine = values[pack + width - 1];
      UFKIT_NO_UNROLL
      for (int32_t gap = 1; gap < members; gap *= 2) {
        const T earlier = from_member(through_mine, member - gap);
        if (member >= gap) through_mine = combine(earlier, through_mine);
      }
      const bool has_earlier = has_total || pack > 0;
      if (has_earlier) through_mine = combine(total, through_mine);
      // The first member gets the last one's, which is the new total.
      const T neighbours = from_member(through_mine, member - 1);
      const T before = member == 0 ? total : neighbours;
      total = from_member(neighbours, 0);
      values[pack + width - 1] = through_mine;
      UFKIT_UNROLL
      for (int i = pack; i < pack + width - 1; ++i) {
        if (has_earlier || member > 0) values[i] = combine(before, values[i]);
      }
    }
  }

  UFKIT_DEVICE_FN void write(const Elements& group, const Values& values, int32_t first) const {
    if (position(first, size - 1) < arguments.run_length) {
      group.template write<CastsIf<false, void>>(values, addresses[2], arguments.run[2]);
      return;
    }
    UFKIT_UNROLL
    for (int i = 0; i < size; ++i) {
      if (position(first, i) < arguments.run_length)
        store(global_pointer(addresses[2] + int64_t{position(first, i)} * arguments.run[2].stride),
              values[i]);
    }
  }
};

template <class L>
UFKIT_KERNEL(RowTuning<L>::threads)
row_kernel(UFKIT_KERNEL_PARAMETER RowArguments arguments) {
  const uint32_t index = block_index() * RowTuning<L>::threads + thread_index();
  const uint32_t line = index >> arguments.crew_bits;
  if (line >= arguments.lines) return;
  const int32_t members = 1 << arguments.crew_bits;
  RowCrew<L>{arguments,
             arguments.walk.locate(line),
             {L::Spec::read(arguments.call.params)},
             members,
             static_cast<int32_t>(index) & (members - 1)}
      .run();
}

}  // namespace ufkit::sdk::detail
