#include "core/src/fusion/fused_entry.hpp"

#include <algorithm>

#include "core/src/fusion/explain.hpp"
#include "typetables/src/text.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::detail {
namespace {

UfuncSpec describe_expression(const std::string& name, const Expression& expression) {
  UfuncSpec spec;
  spec.name = name;
  spec.doc = formula_of(expression);
  spec.params = expression.params;
  spec.signature.input_count = expression.input_count;
  spec.signature.operands.resize(expression.input_count + expression.outputs.size());
  spec.reproducible = std::ranges::all_of(
      expression.steps, [](const Expression::Step& step) { return step.ufunc.reproducible(); });
  return spec;
}

}  // namespace

FusedEntry::FusedEntry(const std::string& name, Expression expression, bool is_lowered)
    : UfuncEntry(describe_expression(name, expression)),
      expression_(std::move(expression)),
      is_lowered_(is_lowered) {
  if (!is_lowered) list_loops();
}

void FusedEntry::list_loops() {
  for (const char character : std::string_view("?bBhHiIlLeEfdFD")) {
    try {
      const Typing& typing =
          loop(loop_for(std::vector<InputType>(expression_.input_count, DType{character}))).typing();
      list_loop(typing.fused, typing.errors);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a call with that type will say why
    }
  }
}

const FusedLoop& FusedEntry::loop(std::size_t index) const {
  const std::lock_guard lock(mutex_);
  return loops_[index];
}

std::size_t FusedEntry::loop_for(const std::vector<InputType>& inputs) const {
  std::string key;
  for (const InputType input : inputs) key += to_string(input) + ',';
  const std::lock_guard lock(mutex_);
  if (const auto known = positions_.find(key); known != positions_.end()) return known->second;
  loops_.emplace_back(expression_, infer_types(spec().name, expression_, inputs));
  return positions_[key] = loops_.size() - 1;
}

/// Outputs of a fixed type come from the inputs as they are if they can, else from inputs of that type.
Resolution FusedEntry::choose(const ResolveRequest& request) const {
  const Fixed fixed = fixed_types(spec(), request);
  const std::span outputs = std::span(fixed).subspan(spec().nin());
  const auto loop_with = [&](std::optional<DType> others) {
    std::vector<InputType> inputs;
    for (std::size_t i = 0; i < request.inputs.size(); ++i) {
      const std::optional<DType> dtype = fixed[i] ? fixed[i] : others;
      inputs.push_back(dtype ? InputType(*dtype) : request.inputs[i]);
    }
    return loop_for(inputs);
  };
  const auto suits = [&](std::size_t index) {
    return std::ranges::equal(outputs, types(index).outputs, [](std::optional<DType> wanted, DType dtype) {
      return wanted.value_or(dtype) == dtype;
    });
  };

  const auto wanted = std::ranges::find_if(outputs, &std::optional<DType>::has_value);
  std::optional<std::size_t> index;
  try {
    index = loop_with(std::nullopt);
  } catch (const Error&) {
    if (wanted == outputs.end()) throw;
  }
  if (!index || !suits(*index)) index = loop_with(*wanted);
  if (!suits(*index)) {
    throw NoLoopError(concat(spec().name,
                             ": it cannot give the types asked for, since inputs of that type make it ",
                             to_string(types(*index)), ". Use astype inside the function, or give out"));
  }
  return judge_casts(spec(), *index, types(*index), request.inputs, request);
}

const LoopCode& FusedEntry::bind(std::size_t index) const {
  const FusedLoop& found = loop(index);
  const auto& types = found.typing().types;
  const bool has_weak_input =
      std::any_of(types.begin(), types.begin() + static_cast<std::ptrdiff_t>(spec().nin()),
                  [](InputType type) { return type.is_weak(); });
  return needs_lowering(has_weak_input) ? found.devices() : found.code();
}

const Lowering& FusedEntry::lowering(const FusedLoop& loop) const {
  std::uint64_t weak = 0;
  for (std::size_t i = 0; i < expression_.input_count; ++i)
    weak |= loop.typing().types[i].is_weak() ? std::uint64_t{1} << i : 0;
  const std::lock_guard lock(mutex_);
  return lowerings_.try_emplace(weak, spec().name, expression_, weak).first->second;
}

}  // namespace ufkit::detail
