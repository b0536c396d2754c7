// The kernel for any strides, with masks and casts.
//
// A thread takes a group of elements along one axis, the run, so it divides its index only once. The group is
// either packs of neighbours, or single elements interleaved with other threads' so that scalar accesses
// coalesce. An element that is masked or past the end is redirected to one of the thread's live elements: it
// loads the same inputs and stores the same result to the same place. So no access needs a guard, and the
// functor never sees a value that the caller excluded.
#pragma once

#include "ufkit/sdk/detail/cuda/fused_casts.hpp"
#include "ufkit/sdk/detail/cuda/walk.hpp"
#include "ufkit/sdk/detail/cuda/words.hpp"

namespace ufkit::sdk::detail {

struct RunOperand {
  /// 32 bits make each address one multiply-add. An axis with a wider stride is never the run.
  int32_t stride;
  int32_t dtype;
  int32_t item_size;
  /// Whether each pack of it is contiguous and aligned.
  bool packed;
};

/// A thread's first position along the run, and its index over the other axes.
struct Seat {
  int32_t first;
  uint32_t line;
};

/// From its fastest digit, a thread's index holds: the axes inside the run, its place across a tile of the
/// run, the tile, and the axes outside the run.
template <int Count>
struct GeneralArguments {
  static constexpr int mask_track = Count;

  uint32_t threads;
  Divider inner;
  Divider across;
  Divider tiles;
  /// Distances along the run: between tiles, between threads, and between a thread's packs and their
  /// elements.
  int32_t tile_gap;
  int32_t thread_gap;
  int32_t pack_gap;
  int32_t element_gap;
  int32_t run_length;
  bool has_mask;
  int32_t mask_stride;
  RunOperand run[Count];
  Addresses<Count> operands;
  CallArguments call;
  int64_t index_stride;
  Walk<Count + 1> walk;  // over every axis but the run

  /// A thread with nothing to do sits past the run's end.
  UFKIT_DEVICE_FN Seat seat_of(uint32_t index) const {
    if (index >= threads) return {run_length, 0};
    const uint32_t within = inner.peel(index);
    const auto place = static_cast<int32_t>(across.peel(index));
    const auto tile = static_cast<int32_t>(tiles.peel(index));
    return {tile * tile_gap + place * thread_gap, index * inner.divisor + within};
  }
};

template <class Casts, class T>
UFKIT_FN constexpr bool loads(char source) {
  return source == character_of<T> || lists(Casts::loads(character_of<T>), source);
}

/// Whether T is loaded from any of these types whose size is in [Least, Most].
template <class Casts, class T, int Least, int Most, class... Members>
UFKIT_FN constexpr bool loads_any(ElementList<Members...> /*sources*/) {
  return ((sizeof(typename Members::Type) >= Least && sizeof(typename Members::Type) <= Most &&
           loads<Casts, T>(Members::character)) ||
          ...);
}

/// One thread's elements.
template <int Size, int Width>
struct RunGroup {
  template <class T>
  using Values = Group<T, Size>;

  /// Their positions along the run.
  Values<int32_t> at;
  /// Whether none was redirected.
  bool whole;

  template <class Arguments>
  UFKIT_DEVICE_FN RunGroup(const Arguments& arguments, int32_t first) {
    UFKIT_UNROLL
    for (int i = 0; i < Size; ++i)
      at[i] = first + i / Width * arguments.pack_gap + i % Width * arguments.element_gap;
    whole = at[Size - 1] < arguments.run_length;
    if (whole) return;
    UFKIT_UNROLL
    for (int i = 1; i < Size; ++i) at[i] = at[i] < arguments.run_length ? at[i] : first;
  }

  /// False if it leaves no element.
  UFKIT_DEVICE_FN bool apply_mask(int64_t address, int32_t stride) {
    Values<bool> live;
    int32_t substitute = -1;
    UFKIT_UNROLL
    for (int i = 0; i < Size; ++i) {
      live[i] = load<bool>(element(address, i, stride));
      substitute = live[i] ? at[i] : substitute;
    }
    UFKIT_UNROLL
    for (int i = 0; i < Size; ++i) {
      at[i] = live[i] ? at[i] : substitute;
      whole = whole && live[i];
    }
    return substitute >= 0;
  }

  /// Loads once for each item size, not for each dtype, which halves the code.
  template <class Casts, class T, int Bytes = 1>
  UFKIT_DEVICE_FN Values<T> read(int64_t address, const RunOperand& operand) const {
    if constexpr (!loads_any<Casts, T, Bytes, Bytes>(LoopElements{})) {
      return read<Casts, T, 2 * Bytes>(address, operand);
    } else {
      if constexpr (loads_any<Casts, T, 2 * Bytes, pack_bytes>(LoopElements{})) {
        if (operand.item_size != Bytes) return read<Casts, T, 2 * Bytes>(address, operand);
      }
      return decode<Casts, T>(fetch<Bytes>(address, operand), operand.dtype, LoopElements{});
    }
  }

  /// The same for an input that may be a constant.
  template <class Casts, class T, class Arguments>
  UFKIT_DEVICE_FN Values<T> read_input(const Arguments& arguments, int64_t address, int input) const {
    if (arguments.operands.data[input] != nullptr) return read<Casts, T>(address, arguments.run[input]);
    Values<T> values;
    UFKIT_UNROLL
    for (int i = 0; i < Size; ++i) values[i] = arguments.operands.constant[input].template as<T>();
    return values;
  }

  template <class Casts, class T>
  UFKIT_DEVICE_FN void write(const Values<T>& values, int64_t address, const RunOperand& operand) const {
    if (Width > 1 && whole && operand.packed) {
      const auto packs = bit_cast<Group<Group<T, Width>, Size / Width>>(values);
      UFKIT_UNROLL
      for (int p = 0; p < Size / Width; ++p) store(element(address, p * Width, sizeof(T)), packs[p]);
      return;
    }
    LoopElements::each([&]<class Target, char Character>(Element<Target, Character>) {
      if constexpr (is_same<Target, T> || lists(Casts::stores(character_of<T>), Character)) {
        if (operand.dtype != Character) return;
        UFKIT_UNROLL
        for (int i = 0; i < Size; ++i) store(element(address, i, operand.stride), convert<Target>(values[i]));
      }
    });
  }

 private:
  UFKIT_DEVICE_FN char* element(int64_t address, int i, int32_t stride) const {
    return global_pointer(address + int64_t{at[i]} * stride);
  }

  template <int Bytes>
  UFKIT_DEVICE_FN Values<Words<Bytes>> fetch(int64_t address, const RunOperand& operand) const {
    if (Width > 1 && whole && operand.packed) {
      using Pack = Group<Words<Bytes>, Width>;
      Group<Pack, Size / Width> packs;
      UFKIT_UNROLL
      for (int p = 0; p < Size / Width; ++p) packs[p] = load<Pack>(element(address, p * Width, Bytes));
      return bit_cast<Values<Words<Bytes>>>(packs);
    }
    Values<Words<Bytes>> raw;
    UFKIT_UNROLL
    for (int i = 0; i < Size; ++i) raw[i] = load<Words<Bytes>>(element(address, i, operand.stride));
    return raw;
  }

  /// The last candidate is taken untested, so an operand of the loop's own type need not wait for its loads.
  template <class Casts, class T, int Bytes, class First, class... Rest>
  static UFKIT_DEVICE_FN Values<T> decode(const Values<Words<Bytes>>& raw, int32_t dtype,
                                          ElementList<First, Rest...> /*candidates*/) {
    constexpr ElementList<Rest...> rest;
    if constexpr (!loads_any<Casts, T, Bytes, Bytes>(ElementList<First>{})) {
      return decode<Casts, T>(raw, dtype, rest);
    } else {
      if constexpr (loads_any<Casts, T, Bytes, Bytes>(rest)) {
        if (dtype != First::character) return decode<Casts, T>(raw, dtype, rest);
      }
      Values<T> values;
      UFKIT_UNROLL
      for (int i = 0; i < Size; ++i) values[i] = convert<T>(from_words<typename First::Type>(raw[i]));
      return values;
    }
  }
};

template <class L>
UFKIT_KERNEL(GeneralTuning<L>::threads)
general_kernel(UFKIT_KERNEL_PARAMETER GeneralArguments<L::operand_count> arguments) {
  using Tuning = GeneralTuning<L>;
  using Casts = CastsOf<L>;
  using Elements = RunGroup<Tuning::elements, Tuning::pack>;

  const auto [first, line] = arguments.seat_of(block_index() * Tuning::threads + thread_index());
  if (first >= arguments.run_length) return;
  const auto addresses = arguments.walk.locate(line);

  Elements group(arguments, first);
  if (arguments.has_mask && !group.apply_mask(addresses[arguments.mask_track], arguments.mask_stride)) return;

  typename L::template ForOperands<Elements::template Values> values;
  L::each_input([&]<int I, class T>(Operand<I, T>) {
    get<I>(values) = group.template read_input<Casts, T>(arguments, addresses[I], I);
  });
  const auto params = L::Spec::read(arguments.call.params);
  UFKIT_UNROLL
  for (int i = 0; i < Tuning::elements; ++i) {
    const int code = L::apply(
        params, [&]<int I, class T>(Operand<I, T>) { return get<I>(values)[i]; },
        [&]<int I, class T>(Operand<I, T>, T value) { get<I>(values)[i] = value; });
    if (code != 0)
      arguments.call.report(arguments.walk.locate_index(line) + group.at[i] * arguments.index_stride, code);
  }
  L::each_output([&]<int I, class T>(Operand<I, T>) {
    group.template write<Casts>(get<I>(values), addresses[I], arguments.run[I]);
  });
}

}  // namespace ufkit::sdk::detail
