#include "core/src/dispatch/direct.hpp"

#include "core/src/array/state.hpp"
#include "core/src/cpu/blocked.hpp"
#include "core/src/dispatch/host.hpp"
#include "core/src/dispatch/operands.hpp"

namespace ufkit::detail {
namespace {

bool are_apart(const ArrayState& a, const ArrayState& b) {
  const auto start = [](const ArrayState& array) { return reinterpret_cast<std::int64_t>(array.data); };
  return start(a) + a.host_run_bytes <= start(b) || start(b) + b.host_run_bytes <= start(a);
}

bool has_same_shape(const ArrayState& a, const ArrayState& b) {
  return std::equal(a.shape.begin(), a.shape.end(), b.shape.begin(), b.shape.end(), std::equal_to());
}

}  // namespace

bool try_direct_call(const UfuncEntry& ufunc, std::span<const Input> inputs, const CallOptions& options) {
  if (options.out.empty() || options.where || options.device || options.queue) return false;
  const UfuncSpec& spec = ufunc.spec();
  if (spec.is_generalized() || !spec.params.empty() || !options.params.empty() || has_core_keywords(options))
    return false;
  PerOperand<const ArrayState*> operands;
  PerOperand<InputType> input_types;
  PerOperand<std::optional<DType>> output_types;
  for (const Input& input : inputs) {
    const auto* array = std::get_if<Array>(&input);
    if (array == nullptr) return false;
    input_types.emplace_back(operands.emplace_back(&state_of(*array))->dtype);
  }
  for (const auto& given : options.out) {
    if (!given) return false;
    const ArrayState& out = state_of(*given);
    if (!out.is_writable) return false;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const bool in_place = i < inputs.size() && operands[i]->data == out.data &&
                            operands[i]->host_run_bytes == out.host_run_bytes;
      if (!in_place && !are_apart(*operands[i], out)) return false;
    }
    output_types.emplace_back(operands.emplace_back(&out)->dtype);
  }
  PerOperand<char*> data;
  for (const ArrayState* operand : operands) {
    if (operand->host_run_bytes == 0 || (!data.empty() && !has_same_shape(*operand, *operands[0])))
      return false;
    data.push_back(operand->data);
  }

  const Resolution& resolution = ufunc.resolve({{input_types.data(), input_types.size()},
                                                {output_types.data(), output_types.size()},
                                                options.dtype,
                                                &options.signature,
                                                options.casting,
                                                DeviceKind::cpu});
  if (!resolution.casts.empty() || !spec.errors[resolution.index].empty()) return false;
  const BoundLoop loop{ufunc.spec().name, resolution.loop, ufunc.bind(resolution.index).cpu};
  if (loop.code.map == nullptr || (loop.code.flags & UFKIT_TAKES_STRIDES) != 0) return false;
  cpu::run_contiguous(
      data.data(), element_count(operands[0]->shape), loop.types,
      [&](char* const* part, std::int64_t count) { return call_contiguous_map(loop, part, count); });
  return true;
}

}  // namespace ufkit::detail
