// Matching operands' shapes to a gufunc's signature, as NumPy does.
#pragma once

#include <optional>
#include <vector>

#include "typetables/src/params.hpp"

namespace ufkit::detail {

struct OperandLayout {
  /// For an output that was not given, the shape to allocate.
  Shape shape;
  /// For each of its dimensions in the signature, the axis that has it, or nothing if it is left out.
  std::vector<std::optional<std::size_t>> core_axes;
  /// In order. An axis that `keepdims` adds is in neither list.
  std::vector<std::size_t> batch_axes;
};

struct CoreLayout {
  /// The size of each of the signature's dimensions; 1 for one left out.
  std::vector<std::int64_t> dims;
  Shape batch;
  std::vector<OperandLayout> operands;
  std::int64_t scratch_count = 0;
};

/// An elementwise ufunc counts as having no core dimensions. The operand counts must have been checked, and
/// the values bound from `options.params`. Throws ShapeError, TypeError, AxisError, ValueError or
/// OverflowError.
CoreLayout match_cores(const UfuncSpec& ufunc, const std::vector<Shape>& inputs, const ShapeOptions& options,
                       const ParamValues& params);

}  // namespace ufkit::detail
