// The kernel for contiguous, aligned operands of the loop's own types.
//
// A block takes one whole tile, in packs, with every load issued before any arithmetic. What is left over
// goes to further blocks at one element a thread, so the tiles need no bounds check.
#pragma once

#include "ufkit/sdk/detail/cuda/call_arguments.hpp"
#include "ufkit/sdk/detail/cuda/words.hpp"

namespace ufkit::sdk::detail {

template <int Count>
struct DenseArguments {
  Addresses<Count> operands;
  int64_t size;
  uint32_t tiles;
  CallArguments call;
  int64_t index_stride;
};

/// `Packs` packs of `Width` elements, the first at element `first` and the others a block's width apart.
template <class L, int Packs, int Width>
struct DensePacks {
  template <class T>
  using Pack = Group<WordsOf<T>, Width>;
  template <class T>
  using Held = Group<WordsOf<Pack<T>>, Packs>;

  static UFKIT_DEVICE_FN void run(const DenseArguments<L::operand_count>& arguments, int64_t first) {
    const auto& operands = arguments.operands;
    const auto params = L::Spec::read(arguments.call.params);
    constexpr int64_t step = int64_t{DenseTuning<L>::threads} * Width;
    typename L::template ForInputs<Held> inputs;
    L::each_input([&]<int I, class T>(Operand<I, T>) {
      using Raw = WordsOf<Pack<T>>;
      UFKIT_UNROLL
      for (int p = 0; p < Packs; ++p) {
        get<I>(inputs)[p] = operands.data[I] == nullptr
                                ? operands.constant[I].template as<Raw>()
                                : load<Raw>(operands.data[I] + (first + p * step) * sizeof(T));
      }
    });
    UFKIT_UNROLL
    for (int p = 0; p < Packs; ++p) {
      typename L::template ForOperands<Pack> results;
      UFKIT_UNROLL
      for (int e = 0; e < Width; ++e) {
        const int code = L::apply(
            params,
            [&]<int I, class T>(Operand<I, T>) {
              return from_words<T>(bit_cast<Pack<T>>(get<I>(inputs)[p])[e]);
            },
            [&]<int I, class T>(Operand<I, T>, T value) { get<I>(results)[e] = to_words(value); });
        if (code != 0) arguments.call.report((first + p * step + e) * arguments.index_stride, code);
      }
      L::each_output([&]<int I, class T>(Operand<I, T>) {
        store(operands.data[I] + (first + p * step) * sizeof(T), get<I>(results));
      });
    }
  }
};

template <class L>
UFKIT_KERNEL(DenseTuning<L>::threads)
dense_kernel(UFKIT_KERNEL_PARAMETER DenseArguments<L::operand_count> arguments) {
  using Tuning = DenseTuning<L>;
  constexpr int64_t tile = int64_t{Tuning::threads} * Tuning::elements;
  if constexpr (Tuning::elements > 1) {
    if (block_index() < arguments.tiles) {
      const int64_t first = block_index() * tile + int64_t{thread_index()} * Tuning::pack;
      DensePacks<L, Tuning::elements / Tuning::pack, Tuning::pack>::run(arguments, first);
      return;
    }
  }
  const int64_t element =
      arguments.tiles * tile + int64_t{block_index() - arguments.tiles} * Tuning::threads + thread_index();
  if (element < arguments.size) DensePacks<L, 1, 1>::run(arguments, element);
}

}  // namespace ufkit::sdk::detail
