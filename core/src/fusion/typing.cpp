#include "core/src/fusion/typing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/src/dispatch/binding.hpp"
#include "typetables/src/dtype_facts.hpp"
#include "typetables/src/text.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::detail {
namespace {

constexpr std::size_t max_errors = 255;

const Resolution& resolve_step(const Expression& expression, const Expression::Step& step,
                               const std::vector<InputType>& types) {
  std::vector<InputType> inputs;
  for (const std::size_t input : step.inputs) inputs.push_back(types[input]);
  const auto resolve = [&](Casting casting) -> const Resolution& {
    return step.ufunc.entry().resolve({inputs, {}, step.dtype, &step.signature, casting, DeviceKind::cpu});
  };
  const Resolution& first = resolve(step.casting);
  bool has_changed = false;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto& constant = expression.constants[step.inputs[i]];
    if (!constant) continue;
    const InputType fitted = fit_to_step(step, i, *constant, first.loop).type();
    has_changed |= std::exchange(inputs[i], fitted) != fitted;
  }
  return has_changed ? resolve(Casting::unsafe) : first;
}

InputType weak_of(DType dtype) {
  return dtype == DType::int64     ? InputType::weak_int()
         : dtype == DType::float64 ? InputType::weak_float()
                                   : InputType::weak_complex();
}

DType fused_input_type(const Expression& expression, const Typing& typing, std::size_t input) {
  const InputType type = typing.types[input];
  std::set<DType> wanted;
  if (!type.is_weak() || std::ranges::count(expression.outputs, input) > 0) wanted.insert(type.dtype());
  for (std::size_t step = 0; type.is_weak() && step < expression.steps.size(); ++step) {
    const auto& operands = expression.steps[step].inputs;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (operands[i] == input) wanted.insert(typing.loop_of(expression, step).inputs[i]);
    }
  }
  return wanted.size() == 1 ? *wanted.begin() : type.dtype();
}

class ProgramWriter {
 public:
  ProgramWriter(const Expression& expression, const Typing& typing)
      : expression_(expression), typing_(typing), places_(expression.constants.size()) {}

  Program write() {
    program_.input_count = expression_.input_count;
    program_.param_count = expression_.params.size();
    for (std::size_t i = 0; i < expression_.input_count; ++i)
      places_[i] = add_value({typing_.fused.inputs[i]});
    for (std::size_t step = 0; step < expression_.steps.size(); ++step) add_step(step);
    for (std::size_t i = 0; i < expression_.outputs.size(); ++i)
      program_.outputs.push_back(as_type(expression_.outputs[i], typing_.fused.outputs[i]));
    return std::move(program_);
  }

 private:
  std::size_t add_value(const Program::Value& value) {
    program_.values.push_back(value);
    return program_.values.size() - 1;
  }

  /// Each conversion of a value is made once.
  std::size_t as_type(std::size_t value, DType dtype) {
    const auto& constant = expression_.constants[value];
    if (!constant && program_.values[places_[value]].dtype == dtype) return places_[value];
    const auto [converted, is_new] = conversions_.try_emplace({value, dtype});
    if (!is_new) return converted->second;
    converted->second = add_value({dtype, constant ? std::optional(constant->astype(dtype)) : std::nullopt});
    if (!constant) program_.steps.push_back({nullptr, 0, {places_[value]}, {converted->second}});
    return converted->second;
  }

  std::vector<Program::Param> params_of(const Expression::Step& step) const {
    const UfuncSpec& spec = step.ufunc.entry().spec();
    std::vector<Program::Param> params;
    for (const ParamInfo& param : spec.params) {
      const auto given =
          std::ranges::find(step.params, param.name, &std::pair<std::string, std::size_t>::first);
      if (given == step.params.end()) {
        params.emplace_back(to_abi(param.default_value.value_or(false)));
      } else if (const auto& constant = expression_.constants[given->second]) {
        params.emplace_back(to_abi(check_param(param, as_param(*constant))));
      } else {
        params.emplace_back(given->second - expression_.input_count);
      }
    }
    return params;
  }

  void add_step(std::size_t position) {
    const Expression::Step& step = expression_.steps[position];
    const LoopTypes& loop = typing_.loop_of(expression_, position);
    Program::Step added{step.ufunc.shared_entry(), typing_.loops[position], {}, {},
                        params_of(step),           program_.error_count};
    for (std::size_t i = 0; i < step.inputs.size(); ++i)
      added.inputs.push_back(as_type(step.inputs[i], loop.inputs[i]));
    for (std::size_t i = 0; i < step.outputs.size(); ++i)
      added.outputs.push_back(places_[step.outputs[i]] = add_value({loop.outputs[i]}));
    program_.error_count += static_cast<int>(step.ufunc.entry().errors(added.loop).size());
    program_.steps.push_back(std::move(added));
  }

  const Expression& expression_;
  const Typing& typing_;
  /// For each of the expression's values, the program's.
  std::vector<std::size_t> places_;
  std::map<std::pair<std::size_t, DType>, std::size_t> conversions_;
  Program program_;
};

}  // namespace

Scalar fit_to_step(const Expression::Step& step, std::size_t input, const Scalar& value,
                   const LoopTypes& loop) {
  try {
    if (step.inputs.size() > 1) value.astype(loop.inputs[input]);
    return value;
  } catch (const OverflowError& error) {
    if (compares_any_integer(step.ufunc.entry().spec(), step.signature)) return {value.dtype(), value.data()};
    throw OverflowError(concat(step.ufunc.name(), ": input ", input, ": ", error.what(),
                               ". Widen the other operand with astype"));
  }
}

Typing infer_types(const std::string& name, const Expression& expression, std::span<const InputType> inputs) {
  Typing typing;
  typing.types.assign(inputs.begin(), inputs.end());
  typing.varies.resize(expression.constants.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) typing.varies[i] = !inputs[i].is_weak();
  for (const ParamInfo& param : expression.params)
    typing.types.push_back(param.dtype == DType::bool_ ? param.dtype : weak_of(param.dtype));
  for (std::size_t value = typing.types.size(); value < expression.constants.size(); ++value)
    typing.types.push_back(expression.constants[value].value_or(false).type());

  for (const Expression::Step& step : expression.steps) {
    const Resolution& resolution = resolve_step(expression, step, typing.types);
    const bool varies =
        std::ranges::any_of(step.inputs, [&](std::size_t input) { return typing.varies[input]; });
    std::vector<InputType> given;
    for (const std::size_t input : step.inputs) given.push_back(typing.types[input]);
    for (std::size_t i = 0; i < step.outputs.size(); ++i) {
      const DType dtype = resolution.loop.outputs[i];
      typing.types[step.outputs[i]] = !varies && stays_weak(step, given, dtype) ? weak_of(dtype) : dtype;
      typing.varies[step.outputs[i]] = varies;
    }
    typing.loops.push_back(resolution.index);
    for (const FailureInfo& error : step.ufunc.entry().errors(resolution.index))
      typing.errors.push_back({error.name, concat("in ", step.ufunc.name(), ": ", error.message)});
  }
  if (typing.errors.size() > max_errors)
    throw TypeError(
        concat(name, ": its steps can signal more than ", max_errors, " errors. Split it in two"));

  for (std::size_t input = 0; input < inputs.size(); ++input)
    typing.fused.inputs.push_back(fused_input_type(expression, typing, input));
  for (const std::size_t output : expression.outputs)
    typing.fused.outputs.push_back(typing.types[output].dtype());
  if (std::ranges::any_of(typing.fused.inputs, is_storage_only) ||
      std::ranges::any_of(typing.fused.outputs, is_storage_only))
    throw NoLoopError(concat(name, ": long double only stores. Convert it with astype"));
  return typing;
}

Program make_program(const Expression& expression, const Typing& typing) {
  return ProgramWriter(expression, typing).write();
}

}  // namespace ufkit::detail
