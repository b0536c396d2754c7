// Giving each step of an expression the loop that it would take alone.
#pragma once

#include "core/src/fusion/expression.hpp"
#include "core/src/fusion/program.hpp"

namespace ufkit::detail {

struct Typing {
  /// For each value.
  std::vector<InputType> types;
  /// For each value, whether it depends on an input that is no plain number.
  std::vector<bool> varies;
  /// For each step, its position among its ufunc's loops.
  std::vector<std::size_t> loops;
  /// The fused loop's. A weak input has the type that all its uses want, if they agree.
  LoopTypes fused;
  /// Each step's in turn, under its ufunc's name.
  std::vector<FailureInfo> errors;

  const LoopTypes& loop_of(const Expression& expression, std::size_t step) const {
    return expression.steps[step].ufunc.entry().types(loops[step]);
  }
};

/// Throws what a step's own call would: a TypeError, or an OverflowError for a constant.
Typing infer_types(const std::string& name, const Expression& expression, std::span<const InputType> inputs);

/// The scalar as that input of a step should take it: itself, unless it is a weak integer that does not fit,
/// which only a comparison allows. Throws OverflowError.
Scalar fit_to_step(const Expression::Step& step, std::size_t input, const Scalar& value,
                   const LoopTypes& loop);

/// No step may compute with a parameter, or with weak inputs alone: see `Lowering`.
Program make_program(const Expression& expression, const Typing& typing);

}  // namespace ufkit::detail
