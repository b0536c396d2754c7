// Folding long lines in parallel, where the ufunc is reorderable.
//
// A line is cut into pieces, whose results form a shorter line. The cuts depend on the shapes, the strides
// and the kind of device alone, so a repeated call gives the same bits. No piece is long, so rounding errors
// grow only as the logarithm of the length.
#pragma once

#include "core/src/methods/fold.hpp"

namespace ufkit::detail {

/// As `fold`, for lines of any length.
void fold_long(const Operation& operation, const Fold& work);

/// A reduction of the elements where a mask of the lines' shape is true. It needs a start, and no identity.
void reduce_masked(const Operation& operation, const Fold& work, const Block& mask);

}  // namespace ufkit::detail
