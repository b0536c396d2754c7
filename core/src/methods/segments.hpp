// Folding many stretches of different lengths, for reduceat and at.
#pragma once

#include <vector>

#include "core/src/methods/operation.hpp"

namespace ufkit::detail {

struct Segment {
  std::int64_t begin;
  std::int64_t length;
};

/// Folds each segment of the lines into its own row of `totals`, whose first axis counts the segments and
/// whose others are the lines' batch.
void fold_segments(const Operation& operation, const Block& totals, const Block& lines,
                   std::vector<Segment> segments, bool may_reorder);

}  // namespace ufkit::detail
