// The kernel for inputs whose fastest axis is not the outputs'.
//
// A block takes a square of two axes: columns are the outputs' fastest, and rows the transposed inputs'. Each
// input is read along its own fastest axis into shared memory, whose rows are padded so that neither
// direction meets a bank conflict. The functor then runs along the columns, in a loop that holds one copy of
// it.
#pragma once

#include "ufkit/sdk/detail/cuda/walk.hpp"
#include "ufkit/sdk/detail/cuda/words.hpp"

namespace ufkit::sdk::detail {

/// Neighbouring threads are a `lane_stride` apart, and a thread's own elements lie along the other axis.
struct TileOperand {
  int64_t lane_stride;
  int64_t line_stride;
  /// Whether the lanes run down the rows.
  bool transposed;
};

template <int Count>
struct TiledArguments {
  /// After the operands' tracks.
  static constexpr int row_track = Count;
  static constexpr int column_track = Count + 1;

  Addresses<Count> operands;
  TileOperand tile[Count];
  int64_t rows;
  int64_t columns;
  CallArguments call;
  int64_t index_down;
  int64_t index_across;
  Walk<Count + 2> walk;  // over blocks
};

template <class L>
struct TileShape {
  static constexpr int side = TiledTuning<L>::side;
  static constexpr int pitch = side + 1;
  static constexpr int lines_at_once = TiledTuning<L>::threads / side;
  static constexpr int per_thread = side / lines_at_once;

  template <class T>
  using Tile = Group<WordsOf<T>, side * pitch>;
  template <class T>
  using Held = Group<WordsOf<T>, per_thread>;

  static UFKIT_FN int within(int64_t left) { return left < side ? static_cast<int>(left) : side; }
};

template <class L>
UFKIT_KERNEL(TiledTuning<L>::threads)
tiled_kernel(UFKIT_KERNEL_PARAMETER TiledArguments<L::operand_count> arguments) {
  using Shape = TileShape<L>;
  UFKIT_SHARED typename L::template ForInputs<Shape::template Tile> tiles;

  const auto sums = arguments.walk.locate(block_index());
  const int rows = Shape::within(arguments.rows - sums[arguments.row_track]);
  const int columns = Shape::within(arguments.columns - sums[arguments.column_track]);
  const auto lane = static_cast<int>(thread_index() % Shape::side);
  const auto first_line = static_cast<int>(thread_index() / Shape::side);

  typename L::template ForInputs<Shape::template Held> held;
  L::each_input([&]<int I, class T>(Operand<I, T>) {
    const TileOperand& tile = arguments.tile[I];
    const bool has_lane = arguments.operands.data[I] != nullptr && lane < (tile.transposed ? rows : columns);
    const int lines = has_lane ? (tile.transposed ? columns : rows) - first_line : 0;
    int64_t address = sums[I] + lane * tile.lane_stride + first_line * tile.line_stride;
    UFKIT_UNROLL
    for (int i = 0; i < Shape::per_thread; ++i, address += Shape::lines_at_once * tile.line_stride) {
      get<I>(held)[i] = i * Shape::lines_at_once < lines
                            ? load<WordsOf<T>>(global_pointer(address))
                            : arguments.operands.constant[I].template as<WordsOf<T>>();
    }
  });
  L::each_input([&]<int I, class T>(Operand<I, T>) {
    const int lane_step = arguments.tile[I].transposed ? Shape::pitch : 1;
    const int line_step = arguments.tile[I].transposed ? 1 : Shape::pitch;
    UFKIT_UNROLL
    for (int i = 0; i < Shape::per_thread; ++i) {
      get<I>(tiles)[lane * lane_step + (first_line + i * Shape::lines_at_once) * line_step] = get<I>(held)[i];
    }
  });
  sync_block();

  if (lane >= columns) return;
  const auto params = L::Spec::read(arguments.call.params);
  UFKIT_NO_UNROLL
  for (int row = first_line; row < rows; row += Shape::lines_at_once) {
    const int code = L::apply(
        params,
        [&]<int I, class T>(Operand<I, T>) {
          return from_words<T>(get<I>(tiles)[row * Shape::pitch + lane]);
        },
        [&]<int I, class T>(Operand<I, T>, T value) {
          const TileOperand& tile = arguments.tile[I];
          store(global_pointer(sums[I] + lane * tile.lane_stride + row * tile.line_stride), value);
        });
    if (code != 0)
      arguments.call.report(arguments.walk.locate_index(block_index()) + row * arguments.index_down +
                                lane * arguments.index_across,
                            code);
  }
}

}  // namespace ufkit::sdk::detail
