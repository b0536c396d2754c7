#include "checking/running/calls.hpp"

#include <algorithm>

namespace ufkit::cli::checking {

CallOptions options_for(const Subject& subject, const Geometry& geometry) {
  std::vector<std::optional<DType>> types;
  for (std::size_t i = 0; i < subject.operand_count(); ++i) types.emplace_back(subject.dtype(i));
  return {.signature = types, .params = geometry.keywords, .errors = Errors::ignore};
}

Columns call_plainly(const Subject& subject, const Batch& batch, const Target& target, std::int64_t first,
                     std::int64_t count, Errors errors) {
  std::vector<Input> inputs;
  for (std::size_t i = 0; i < subject.nin(); ++i) {
    const std::int64_t size = batch.geometry.core_size(i);
    const Array cases = batch.inputs[i].slice({Slice{first * size, (first + count) * size}});
    inputs.emplace_back(cases.reshape(batch.geometry.shape_of(i, {count})).to_device(target.queue));
  }
  CallOptions options = options_for(subject, batch.geometry);
  options.errors = errors;
  Columns outputs;
  for (const Array& result : subject.call(inputs, options))
    outputs.push_back(result.to_device(Queue::cpu()).reshape({result.size()}));
  return outputs;
}

int code_of(const Subject& subject, const SignalledError& error) {
  const std::vector<FailureInfo>& failures = subject.failures();
  return static_cast<int>(std::ranges::find(failures, error.name, &FailureInfo::name) - failures.begin()) + 1;
}

}  // namespace ufkit::cli::checking
