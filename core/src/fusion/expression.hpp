// What a traced function computes, before any type is known.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ufkit/ufunc.hpp"

namespace ufkit::detail {

/// A Ufunc whose entry is in reach.
struct OpenUfunc : Ufunc {
  OpenUfunc(const UfuncInfo& ufunc) : Ufunc(ufunc) {}

  using Ufunc::entry;
  using Ufunc::shared_entry;
};

struct Expression {
  /// One call. Its numbers are positions in `constants`.
  struct Step {
    OpenUfunc ufunc;
    std::vector<std::size_t> inputs;
    std::vector<std::size_t> outputs;
    std::optional<DType> dtype;
    TypeSignature signature;
    Casting casting;
    std::vector<std::pair<std::string, std::size_t>> params;
    bool is_operator;
  };

  std::size_t input_count = 0;
  std::vector<ParamInfo> params;
  /// An entry for each value: the inputs, the parameters, and then constants and the steps' outputs.
  std::vector<std::optional<Scalar>> constants;
  /// Each after those that it reads, and each needed by an output.
  std::vector<Step> steps;
  std::vector<std::size_t> outputs;

  std::size_t add_value(const std::optional<Scalar>& constant = {}) {
    constants.push_back(constant);
    return constants.size() - 1;
  }
};

/// A parameter's value as a plain number, and back.
Scalar as_scalar(const ParamValue& value);
ParamValue as_param(const Scalar& value);

/// Whether the step, given scalars of those types, makes a weak one of its result.
bool stays_weak(const Expression::Step& step, std::span<const InputType> inputs, DType result);

/// The step's parameters as keywords. `values` has an entry for each value, and one that is empty is left
/// out.
std::vector<Keyword> keywords_of(const Expression::Step& step,
                                 const std::vector<std::optional<Scalar>>& values);

/// Runs a step whose operands all have values, on the CPU, and gives its outputs theirs.
void evaluate(const Expression::Step& step, std::vector<std::optional<Scalar>>& values, Errors errors);

/// As it reads in a formula.
std::string to_text(const Scalar& value);

}  // namespace ufkit::detail
