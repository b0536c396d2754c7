#include "core/src/methods/trees.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "core/src/cpu/folds.hpp"

namespace ufkit::detail {
namespace {

/// Enough to fill a large GPU several times over, with eight lines to a thread.
constexpr std::int64_t cuda_columns = 1 << 21;
/// Enough to hide the cost of a call of the vector loop.
constexpr std::int64_t cpu_columns = 1024;
/// Up to this length, cutting a line saves less than the further pass costs.
constexpr std::int64_t short_line = 16;

std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// How many lines start between one element of a line and its next.
std::int64_t lines_side_by_side(const Block& lines) {
  std::int64_t count = 1;
  for (std::size_t axis = 0; axis + 1 < lines.shape.size(); ++axis) {
    const std::int64_t stride = std::abs(lines.strides[axis]);
    if (stride != 0 && stride < std::abs(lines.step())) count *= lines.shape[axis];
  }
  return count;
}

bool goes_by_rows(const Operation& operation, const Block& lines) {
  return has_own_folds(operation) && lines_side_by_side(lines) == 1;
}

void reduce_pieces(const Operation& operation, const Block& pieces, const Block& totals) {
  fold(operation, {nullptr, pieces, totals, false, true});
}

/// Each piece is a run of neighbours.
std::optional<Block> shorten_rows(const Operation& operation, const Block& lines) {
  // On the CPU each lane of a vector takes 32 elements in turn; on CUDA a warp takes eight tiles.
  const std::int64_t piece =
      operation.on_cpu() ? std::min(cpu::longest_reordered_line, 2048 / facts(operation.result_type()).size)
                         : 4096;
  if (lines.length() <= piece) return std::nullopt;
  const std::int64_t whole = lines.length() / piece;
  const std::int64_t rest = lines.length() % piece;
  Block totals =
      lines.range(0, whole + (rest > 0 ? 1 : 0)).allocate_like(operation.result_type(), operation.queue());
  reduce_pieces(operation, lines.split(whole, piece, piece, 1), totals.range(0, whole));
  if (rest > 0) reduce_pieces(operation, lines.range(whole * piece, rest), totals.at(whole));
  return totals;
}

std::int64_t count_column_pieces(const Operation& operation, const Block& lines) {
  const std::int64_t length = lines.length();
  if (!operation.on_cpu() && !has_own_folds(operation)) return length / 2;  // each step is a launch
  if (length <= short_line) return 1;
  const std::int64_t wanted = operation.on_cpu() ? divide_up(cpu_columns, lines_side_by_side(lines))
                                                 : divide_up(cuda_columns, lines.size() / length);
  const std::int64_t count =
      std::max(divide_up(length, operation.on_cpu() ? 256 : 128), std::min(wanted, length / 8));
  return count < short_line ? count : divide_up(count, 4) * 4;  // which keeps the steps aligned for packs
}

/// The pieces are interleaved, so that they lie side by side however few the lines are. With enough lines for
/// the CPU, each is a run of neighbours, which reads memory in order.
std::optional<Block> shorten_columns(const Operation& operation, const Block& lines) {
  const std::int64_t count = count_column_pieces(operation, lines);
  if (count <= 1) return std::nullopt;
  const std::int64_t piece = lines.length() / count;
  const std::int64_t rest = lines.length() % count;
  Block totals = lines.range(0, count).allocate_like(operation.result_type(), operation.queue());
  const bool are_runs = operation.on_cpu() && lines_side_by_side(lines) >= cpu_columns;
  reduce_pieces(operation,
                are_runs ? lines.split(count, piece, piece, 1) : lines.split(count, 1, piece, count), totals);
  if (rest > 0)
    operation.apply(totals.range(0, rest), lines.range(piece * count, rest), totals.range(0, rest));
  return totals;
}

void reduce_tree(const Operation& operation, const Fold& work) {
  Block lines = work.lines;
  if (lines.step() < 0) lines = lines.at(lines.length() - 1).with_last_axis(lines.length(), -lines.step());
  while (auto shorter = (goes_by_rows(operation, lines) ? shorten_rows : shorten_columns)(operation, lines))
    lines = *shorter;
  fold(operation, {work.start, lines, work.result, false, true});
}

std::int64_t scan_piece(const Operation& operation, const Block& lines) {
  if (operation.on_cpu()) return 128;
  if (!has_own_folds(operation)) return short_line;
  if (lines_side_by_side(lines) > 1)
    return std::clamp<std::int64_t>(lines.size() / cuda_columns, short_line, 128);
  // Rows enough to fill the GPU with warps are scanned whole, which reads them once and not twice.
  return lines.size() / lines.length() >= 4096 && lines.length() <= 16384 ? lines.length() : 2048;
}

/// The pieces are reduced, their totals scanned, and each piece then scanned from the total before it.
void scan_tree(const Operation& operation, const Fold& work) {
  const Block& lines = work.lines;
  const std::int64_t piece = scan_piece(operation, lines);
  if (lines.length() <= piece) {
    fold(operation, work);
    return;
  }
  const std::int64_t followed = (lines.length() - 1) / piece;
  const Block totals = lines.range(0, followed).allocate_like(operation.result_type(), operation.queue());
  reduce_pieces(operation, lines.split(followed, piece, piece, 1), totals);
  scan_tree(operation, {work.start, totals, totals, true, true});

  const auto scan = [&](const Block* start, auto cut) {
    fold(operation, {start, cut(lines), cut(work.result), true, true});
  };
  scan(work.start, [&](const Block& block) { return block.range(0, piece); });
  const std::int64_t whole = lines.length() / piece;
  if (whole > 1) {
    const Block starts = totals.range(0, whole - 1);
    scan(&starts,
         [&](const Block& block) { return block.range(piece, 0).split(whole - 1, piece, piece, 1); });
  }
  if (whole == followed) {
    const Block start = totals.at(whole - 1);
    scan(&start, [&](const Block& block) { return block.range(whole * piece, lines.length() % piece); });
  }
}

/// Halves the lines down to one element, with a flag for each element that stands for any of the selected.
std::pair<Block, Block> halve_masked(const Operation& operation, const Block& lines, const Block& mask) {
  const Queue& queue = operation.queue();
  const Block values = lines.copy_as(operation.result_type(), queue);
  const Block live = values.allocate_like(DType::bool_, queue);
  operation.copy(live, mask);
  const Scalar no = false;
  const Block none = Block::of(no);
  for (std::int64_t length = lines.length(); length > 1; length -= length / 2) {
    const std::int64_t half = length / 2;
    const Block low = values.range(0, half);
    const Block high = values.range(length - half, half);
    const Block low_live = live.range(0, half);
    const Block high_live = live.range(length - half, half);
    const Block both = low_live.allocate_like(DType::bool_, queue);
    operation.copy(both, none);
    operation.copy(both, high_live, &low_live);
    const Block merged = high.copy_as(high.dtype, queue);
    operation.copy(merged, low, &low_live);
    operation.apply(low, high, merged, &both);
    operation.copy(low, merged);
    operation.copy(low_live, high_live, &high_live);
  }
  return {values.at(0), live.at(0)};
}

}  // namespace

void fold_long(const Operation& operation, const Fold& work) {
  (!work.may_reorder ? fold : work.keeps_steps ? scan_tree : reduce_tree)(operation, work);
}

void reduce_masked(const Operation& operation, const Fold& work, const Block& mask) {
  const auto join = [&](const Block& values, const Block& live) {
    operation.apply(work.result, values, work.result, &live);
  };
  operation.copy(work.result, *work.start);
  if (work.may_reorder) {
    std::apply(join, halve_masked(operation, work.lines, mask));
    return;
  }
  for (std::int64_t step = 0; step < work.lines.length(); ++step) join(work.lines.at(step), mask.at(step));
}

}  // namespace ufkit::detail
