#include "core/src/dispatch/direct.hpp"

#include "core/src/array/state.hpp"
#include "core/src/cpu/blocked.hpp"
#include "core/src/dispatch/host.hpp"
#include "core/src/dispatch/operands.hpp"

namespace ufkit::detail {
namespace {

bool are_apart(HostRun a, HostRun b) {
  const auto start = [](HostRun run) { return reinterpret_cast<std::int64_t>(run.data); };
  return start(a) + a.bytes <= start(b) || start(b) + b.bytes <= start(a);
}

bool has_same_shape(const ArrayState& a, const ArrayState& b) {
  return std::equal(a.shape.begin(), a.shape.end(), b.shape.begin(), b.shape.end(), std::equal_to());
}

}  // namespace

bool is_safe_to_write(std::span<const HostRun> operands, std::size_t input_count) {
  for (std::size_t out = input_count; out < operands.size(); ++out) {
    for (std::size_t i = 0; i < out; ++i) {
      const bool in_place = i < input_count && operands[i].data == operands[out].data &&
                            operands[i].bytes == operands[out].bytes;
      if (!in_place && !are_apart(operands[i], operands[out])) return false;
    }
  }
  return true;
}

std::optional<BoundLoop> find_direct_loop(const UfuncEntry& ufunc, const ResolveRequest& request) {
  const UfuncSpec& spec = ufunc.spec();
  if (spec.is_generalized() || !spec.params.empty()) return std::nullopt;
  const Resolution& resolution = ufunc.resolve(request);
  if (!resolution.casts.empty() || !spec.errors[resolution.index].empty()) return std::nullopt;
  const ufkit_entry_points& code = ufunc.bind(resolution.index).cpu;
  if (code.map == nullptr || (code.flags & UFKIT_TAKES_STRIDES) != 0) return std::nullopt;
  return BoundLoop{spec.name, resolution.loop, code};
}

void run_direct(const BoundLoop& loop, std::span<const HostRun> operands, std::int64_t count) {
  PerOperand<char*> data;
  for (const HostRun& operand : operands) data.push_back(operand.data);
  cpu::run_contiguous(data.data(), count, loop.types, [&](char* const* part, std::int64_t size) {
    return call_contiguous_map(loop, part, size);
  });
}

bool try_direct_call(const UfuncEntry& ufunc, std::span<const Input> inputs, const CallOptions& options) {
  if (options.out.empty() || options.where || options.device || options.queue || !options.params.empty() ||
      has_core_keywords(options))
    return false;
  const ArrayState* first = nullptr;
  PerOperand<HostRun> operands;
  const auto add = [&](const ArrayState& operand) {
    if (first == nullptr) first = &operand;
    operands.push_back({operand.data, operand.host_run_bytes});
    return operand.host_run_bytes != 0 && (first == &operand || has_same_shape(operand, *first));
  };
  PerOperand<InputType> input_types;
  for (const Input& input : inputs) {
    const auto* array = std::get_if<Array>(&input);
    if (array == nullptr || !add(state_of(*array))) return false;
    input_types.emplace_back(state_of(*array).dtype);
  }
  PerOperand<std::optional<DType>> output_types;
  for (const auto& given : options.out) {
    if (!given || !state_of(*given).is_writable || !add(state_of(*given))) return false;
    output_types.emplace_back(state_of(*given).dtype);
  }
  const std::span<const HostRun> runs(operands.data(), operands.size());
  if (!is_safe_to_write(runs, inputs.size())) return false;

  const auto loop = find_direct_loop(ufunc, {{input_types.data(), input_types.size()},
                                             {output_types.data(), output_types.size()},
                                             options.dtype,
                                             &options.signature,
                                             options.casting,
                                             DeviceKind::cpu});
  if (loop) run_direct(*loop, runs, element_count(first->shape));
  return loop.has_value();
}

}  // namespace ufkit::detail
