// Gufuncs by the shape of the work, from one huge core to many tiny ones. A goal is a percentage of the copy
// on an H200.
#include "bench/harness.hpp"

namespace ufkit::bench {
namespace {

/// "10000x256".
std::string label(const Shape& shape) {
  std::string text;
  for (const std::int64_t size : shape) text.append(text.empty() ? "" : "x").append(std::to_string(size));
  return text;
}

/// The inputs are the rows of one array, and the outputs those of another.
void add_three_to_three(const Target& target, const std::string& name, DType dtype, const Shape& shape,
                        double goal) {
  const auto prepare = [=] {
    static const Namespace examples = load(UFKIT_EXAMPLE_PLUGINS);
    Shape stacked{3};
    for (const std::int64_t size : shape) stacked.push_back(size);
    const Array in = sample(stacked, dtype, target.queue);
    const Array out = zeros_like(in);
    const std::vector<Input> inputs{in.slice({0}), in.slice({1}), in.slice({2})};
    const CallOptions options{.out = {out.slice({0}), out.slice({1}), out.slice({2})}};
    return Work{[=, function = examples.ufunc(name)] { function.call(inputs, options); },
                in.nbytes() + out.nbytes(), in.size() / 3};
  };
  add(target, name + '/' + std::string(to_string(dtype)) + '/' + label(shape), prepare,
      target.is_cuda() ? goal : 0);
}

/// Its elements are those of the larger input.
void add_product(const Target& target, const std::string& name, DType dtype, const Shape& left,
                 const Shape& right) {
  add(target, name + '/' + std::string(to_string(dtype)) + '/' + label(left) + '/' + label(right), [=] {
    const Ufunc function = ufunc(name);
    const Array a = sample(left, dtype, target.queue);
    const Array b = sample(right, dtype, target.queue);
    const Array out = function(a, b);
    return Work{[=] { function(a, b, {.out = out}); }, a.nbytes() + b.nbytes() + out.nbytes(),
                std::max(a.size(), b.size())};
  });
}

void add_all(const Target& target) {
  add_three_to_three(target, "products", DType::float64, {100'000'000}, 95);
  add_three_to_three(target, "products", DType::float64, {10'000, 10'000}, 85);
  add_three_to_three(target, "products", DType::float64, {390'625, 256}, 92);
  add_three_to_three(target, "products", DType::float64, {33'333'333, 3}, 88);
  add_three_to_three(target, "products", DType::float32, {100'000'000}, 0);
  add_three_to_three(target, "rotate", DType::float64, {100'000'000}, 0);
  // One element: the time is the cost of a call.
  add_three_to_three(target, "products", DType::float64, {1}, 0);

  const std::int64_t elements = target.is_cuda() ? 1 << 26 : 1 << 22;
  for (const DType dtype : {DType::float32, DType::float64}) {
    // One core should take about as long as a batch with the same data.
    add_product(target, "vecdot", dtype, {1 << 22}, {1 << 22});
    add_product(target, "vecdot", dtype, {2048, 2048}, {2048, 2048});
    add_product(target, "vecdot", dtype, {elements / 3, 3}, {elements / 3, 3});
    add_product(target, "matvec", dtype, {4, elements / 4}, {elements / 4});
    add_product(target, "matvec", dtype, {2048, 2048}, {2048});
    add_product(target, "matvec", dtype, {elements / 9, 3, 3}, {elements / 9, 3});
    add_product(target, "vecmat", dtype, {elements / 9, 3}, {elements / 9, 3, 3});
    for (const std::int64_t side : {3, 4, 16}) {
      const Shape matrices{elements / (side * side), side, side};
      add_product(target, "matmul", dtype, matrices, matrices);
    }
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace ufkit::bench
