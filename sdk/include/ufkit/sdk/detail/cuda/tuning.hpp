// The shape of each kernel. The shares of copy bandwidth quoted here are of hand-written trials of these
// shapes on an NVIDIA H200.
#pragma once

#include "ufkit/sdk/detail/loop.hpp"

namespace ufkit::sdk::detail {

/// The widest load or store.
inline constexpr int pack_bytes = 16;

/// Halves a thread's elements until they leave registers for the arithmetic.
UFKIT_FN constexpr int fit_registers(int elements, int element_bytes) {
  while (elements > 1 && elements * element_bytes > 256) elements /= 2;
  return elements;
}

UFKIT_FN constexpr int smaller(int a, int b) { return a < b ? a : b; }

/// Two packs a thread at 128 threads a block reach 100%. Four packs, or 256 threads, lose 4 points;
/// complex128 does best with one.
template <class L>
struct DenseTuning {
  static constexpr int threads = 128;
  static constexpr int elements =
      fit_registers(L::widest == pack_bytes ? 1 : 2 * pack_bytes / L::widest, L::element_bytes);
  static constexpr int pack = smaller(elements, pack_bytes / L::widest);
};

/// Scalar loads in groups of 8 reach 81-99% for slices and broadcasts but 70% for casts, which reach 97% with
/// packs of 4 neighbours. Complex bodies are long, so fewer copies of them are unrolled.
template <class L>
struct GeneralTuning {
  static constexpr int threads = 128;
  static constexpr int most = L::aim == Optimize::speed ? 8 : L::aim == Optimize::balanced ? 4 : 1;
  static constexpr int elements =
      fit_registers(smaller(most, L::takes_complex ? 2 * pack_bytes / L::widest : 8), L::element_bytes);
  static constexpr int pack = smaller(smaller(elements, 4), pack_bytes / L::widest);
};

/// A transposed operand gets 26% from the general kernel, and 95-99% through a padded 64x64 tile. Wider
/// inputs take a smaller tile, and past the 48 KiB of static shared memory none.
template <class L>
struct TiledTuning {
  static constexpr bool fits = L::aim == Optimize::speed && L::input_bytes <= 40;
  static constexpr int side = L::input_bytes <= 8 ? 64 : 32;
  static constexpr int threads = 4 * side;
};

/// Axes shorter than this would leave most of a tile idle.
inline constexpr int shortest_tiled_axis = 16;

// The rest follows from the figures above, and has had no trial of its own.

/// A step of a thread's lines has as many bytes in flight as the general kernel has. A left fold is seldom long
/// and wide at once, so it gets the least code.
template <class L>
struct ColumnTuning {
  static constexpr int threads = 128;
  static constexpr int elements = L::reorderable ? smaller(GeneralTuning<L>::elements, 2 * pack_bytes / L::widest) : 1;
  static constexpr int pack = smaller(elements, GeneralTuning<L>::pack);
};

/// Rounding errors grow with the steps taken in turn, so a column is summed in stretches of this many.
inline constexpr int column_stretch = 16;

/// A thread waits for each tile before it loads the next, so it takes four packs where the dense kernel has two.
template <class L>
struct RowTuning {
  static constexpr bool fits = L::reorderable && L::aim != Optimize::size && !L::can_fail;
  static constexpr int threads = 128;
  static constexpr int pack = smaller(4, pack_bytes / L::widest);
  static constexpr int elements = L::aim == Optimize::speed ? 4 * pack : pack;
};

/// Rows up to this long would leave a crew idle, and the later steps of a column find them in the cache.
inline constexpr int longest_column_row = 8;

}  // namespace ufkit::sdk::detail
