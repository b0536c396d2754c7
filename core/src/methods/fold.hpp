// Folding lines as they are, with no thought for their length.
#pragma once

#include "core/src/methods/operation.hpp"

namespace ufkit::detail {

/// The blocks have elements. The result may be the very same elements as the lines or the start.
struct Fold {
  /// One value for each line, or a constant. Null if a line's first element starts it.
  const Block* start;
  const Block& lines;
  /// One value for each line; with `keeps_steps`, one for each element.
  const Block& result;
  bool keeps_steps = false;
  bool may_reorder = false;
};

/// By the loop's own reduce or scan where it has one, else by `map`.
void fold(const Operation& operation, const Fold& work);

/// Whether `fold` has the loop's own reduce and scan to use.
bool has_own_folds(const Operation& operation);

}  // namespace ufkit::detail
