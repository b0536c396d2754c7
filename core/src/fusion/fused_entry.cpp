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

/// Which inputs take the type that is asked of an output. A mask or an exponent may have to keep its own.
enum class Converted { no_higher_kind, same_kind, none, all };

bool is_among(Converted converted, DType input, DType wanted) {
  if (converted == Converted::no_higher_kind) return can_cast(input, wanted, Casting::same_kind);
  return converted == Converted::same_kind ? kind_of(input) == kind_of(wanted) : converted == Converted::all;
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

/// Where an output's type is fixed, the free inputs take that type too: as many as can, if the steps allow.
Resolution FusedEntry::choose(const ResolveRequest& request) const {
  const Fixed fixed = fixed_types(spec(), request);
  const std::span outputs = std::span(fixed).subspan(spec().nin());
  const auto found = std::ranges::find_if(outputs, &std::optional<DType>::has_value);
  const std::optional<DType> wanted = found == outputs.end() ? std::nullopt : *found;
  const auto loop_with = [&](Converted converted) {
    std::vector<InputType> inputs(request.inputs.begin(), request.inputs.end());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (wanted && is_among(converted, inputs[i].dtype(), *wanted)) inputs[i] = *wanted;
      inputs[i] = fixed[i] ? InputType(*fixed[i]) : inputs[i];
    }
    return loop_for(inputs);
  };
  const auto judged = [&](std::size_t index) {
    return judge_casts(spec(), index, types(index), request.inputs, request);
  };
  if (!wanted) return judged(loop_with(Converted::none));

  for (const Converted converted :
       {Converted::no_higher_kind, Converted::same_kind, Converted::none, Converted::all}) {
    std::size_t index = 0;
    try {
      index = loop_with(converted);
    } catch (const Error&) {
      continue;
    }
    const auto suits = [](std::optional<DType> asked, DType dtype) { return asked.value_or(dtype) == dtype; };
    if (std::ranges::equal(outputs, types(index).outputs, suits)) return judged(index);
  }
  throw NoLoopError(concat(spec().name, ": it cannot give the types asked for; these inputs make it ",
                           to_string(types(loop_with(Converted::none))),
                           ". Use astype inside the function, or give out"));
}

/// A plugin's loops are mostly of one type, but here `out` or a step that widens would leave the array in its
/// own.
const Resolution& FusedEntry::resolve_reduction(DType input, const ReduceTypeOptions& options) const {
  const Resolution& first = UfuncEntry::resolve_reduction(input, options);
  if (first.loop.inputs[1] == first.loop.outputs[0]) return first;
  return UfuncEntry::resolve_reduction(input, {first.loop.outputs[0], options.out, options.device});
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
  const std::lock_guard lock(mutex_);
  return lowerings_.try_emplace(&loop, spec().name, expression_, loop.typing()).first->second;
}

}  // namespace ufkit::detail
