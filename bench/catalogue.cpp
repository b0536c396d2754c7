// Every shipped elementwise function in float32, on a GPU. A goal is a percentage of the copy on an H200.
// catalogue_beside_numpy.py times them on the CPU.
#include <algorithm>

#include "bench/harness.hpp"

namespace ufkit::bench {
namespace {

Work call(const Ufunc& function, const LoopTypes& loop, const Queue& queue) {
  const Shape shape{1 << 28};
  std::vector<Input> inputs;
  CallOptions options;
  std::int64_t bytes = 0;
  for (const DType dtype : loop.inputs) {
    inputs.emplace_back(sample(shape, dtype, queue));
    bytes += shape[0] * static_cast<std::int64_t>(item_size(dtype));
  }
  for (const DType dtype : loop.outputs) {
    options.out.push_back(empty(shape, dtype, queue));
    bytes += shape[0] * static_cast<std::int64_t>(item_size(dtype));
  }
  return {[=] { function.call(inputs, options); }, bytes, shape[0]};
}

void add_all(const Target& target) {
  if (!target.is_cuda()) return;
  for (const UfuncInfo& function : Registry::global().ufuncs()) {
    const auto loop = std::ranges::find(function.loops(), DType::float32,
                                        [](const LoopTypes& types) { return types.inputs[0]; });
    if (function.signature() || loop == function.loops().end()) continue;
    add(
        target, "catalogue/" + function.name(), [=] { return call(function, *loop, target.queue); },
        function.name() == "power" ? 70 : 90);
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace ufkit::bench
