#include "core/src/fusion/lowering.hpp"

#include <algorithm>

#include "core/src/dispatch/dispatch.hpp"
#include "core/src/fusion/fused_entry.hpp"
#include "typetables/src/loop_types.hpp"
#include "typetables/src/params.hpp"
#include "typetables/src/text.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::detail {
namespace {

/// Finds the host's steps, and the uses that the others make of their values.
void divide(const Expression& expression, std::uint64_t weak_inputs, Lowering& lowering) {
  std::vector<bool> varies(expression.constants.size());
  for (std::size_t i = 0; i < expression.input_count; ++i) varies[i] = (weak_inputs >> i & 1) == 0;
  const auto is_computed = [&](std::size_t value) { return !varies[value] && !expression.constants[value]; };
  for (std::size_t position = 0; position < expression.steps.size(); ++position) {
    const Expression::Step& step = expression.steps[position];
    if (std::ranges::none_of(step.inputs, [&](std::size_t input) { return varies[input]; })) {
      lowering.host_steps.push_back(position);
      continue;
    }
    for (const std::size_t output : step.outputs) varies[output] = true;
    for (std::size_t i = 0; i < step.inputs.size(); ++i) {
      if (is_computed(step.inputs[i])) lowering.further_inputs.push_back({step.inputs[i], position, i});
    }
    const std::vector<ParamInfo>& listed = step.ufunc.params();
    for (const auto& [name, value] : step.params) {
      if (is_computed(value))
        lowering.params.push_back(
            {value, position,
             static_cast<std::size_t>(std::ranges::find(listed, name, &ParamInfo::name) - listed.begin())});
    }
  }
  for (std::size_t i = 0; i < expression.outputs.size(); ++i) {
    if (is_computed(expression.outputs[i]))
      lowering.further_inputs.push_back({expression.outputs[i], std::nullopt, i});
  }
}

Expression remainder_of(const Expression& whole, const Lowering& lowering) {
  const std::size_t shift = lowering.further_inputs.size() + lowering.params.size();
  const auto renumber = [&](std::size_t& value) { value += value < whole.input_count ? 0 : shift; };
  Expression rest = whole;
  rest.input_count += lowering.further_inputs.size();
  rest.constants.insert(rest.constants.begin() + static_cast<std::ptrdiff_t>(whole.input_count), shift,
                        std::nullopt);
  std::ranges::for_each(rest.outputs, renumber);
  for (Expression::Step& step : rest.steps) {
    std::ranges::for_each(step.inputs, renumber);
    std::ranges::for_each(step.outputs, renumber);
    for (auto& param : step.params) renumber(param.second);
  }

  std::size_t next = whole.input_count;
  for (const auto& [value, step, position] : lowering.further_inputs)
    (step ? rest.steps[*step].inputs : rest.outputs)[position] = next++;
  rest.params.clear();
  for (const Lowering::Use& use : lowering.params) {
    Expression::Step& step = rest.steps[use.step.value_or(0)];
    ParamInfo& param = rest.params.emplace_back(step.ufunc.params()[use.position]);
    std::ranges::find(step.params, param.name, &std::pair<std::string, std::size_t>::first)->second = next++;
    param.name += std::to_string(rest.params.size());
  }
  for (auto step = lowering.host_steps.rbegin(); step != lowering.host_steps.rend(); ++step)
    rest.steps.erase(rest.steps.begin() + static_cast<std::ptrdiff_t>(*step));
  return rest;
}

}  // namespace

Lowering::Lowering(const std::string& name, const Expression& expression, std::uint64_t weak_inputs) {
  divide(expression, weak_inputs, *this);
  const std::size_t room = max_operands - expression.input_count - expression.outputs.size();
  if (further_inputs.size() > room)
    throw TypeError(concat(name, ": its steps use plain numbers and parameters ", further_inputs.size(),
                           " times, but there is room for ", room, ". Pass some as arrays"));
  if (params.size() > max_params)
    throw TypeError(concat(name, ": more than ", max_params, " of its steps' parameters depend on its own"));
  remainder = std::make_shared<FusedEntry>(name, remainder_of(expression, *this), true);
}

Results call_lowered(const FusedEntry& ufunc, std::span<const Input> inputs, const CallOptions& options) {
  const Expression& expression = ufunc.expression();
  PerOperand<InputType> types;
  for (const Input& input : inputs) types.push_back(type_of(input));
  PerOperand<std::optional<DType>> out;
  for (const auto& given : options.out) out.push_back(given ? std::optional(given->dtype()) : std::nullopt);
  const FusedLoop& loop = ufunc.loop(ufunc
                                         .resolve({{types.data(), types.size()},
                                                   {out.data(), out.size()},
                                                   options.dtype,
                                                   &options.signature,
                                                   options.casting,
                                                   DeviceKind::cpu})
                                         .index);
  const Typing& typing = loop.typing();
  const Lowering& lowering = ufunc.lowering(loop);

  std::vector<std::optional<Scalar>> values = expression.constants;
  std::vector<Input> operands(inputs.begin(), inputs.end());
  std::vector<std::optional<DType>> signature;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    signature.emplace_back(typing.types[i].dtype());
    if (!typing.types[i].is_weak()) continue;
    values[i] = std::get<Scalar>(std::exchange(operands[i], Scalar(false)));  // what remains never reads it
    signature.back() = DType::bool_;
  }
  const ParamValues params = bind_params(ufunc.spec(), options.params);
  for (std::size_t i = 0; i < expression.params.size(); ++i) values[inputs.size() + i] = as_scalar(params[i]);
  for (const std::size_t step : lowering.host_steps) evaluate(expression.steps[step], values, options.errors);

  for (const auto& [value, step, position] : lowering.further_inputs) {
    const Scalar number = values[value].value_or(false);
    operands.emplace_back(
        step ? fit_to_step(expression.steps[*step], position, number, typing.loop_of(expression, *step))
             : Scalar(number.dtype(), number.data()));
  }
  // The caller's casts have been judged.
  CallOptions rest = options;
  signature.resize(operands.size() + expression.outputs.size());
  rest.dtype = std::nullopt;
  rest.signature = std::move(signature);
  rest.casting = Casting::unsafe;
  rest.params.clear();
  for (const auto& [value, step, position] : lowering.params) {
    const Ufunc& user = expression.steps[step.value_or(0)].ufunc;
    rest.params.emplace_back(
        lowering.remainder->spec().params[rest.params.size()].name,
        bind_param(user.name(), user.params()[position], as_param(values[value].value_or(false))));
  }
  return Ufunc(UfuncInfo(lowering.remainder)).call(operands, rest);
}

}  // namespace ufkit::detail
