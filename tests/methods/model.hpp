// Random arrays, and the methods done one element at a time.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <random>

#include "support/checks.hpp"
#include "support/targets.hpp"

namespace ufkit::test {

using Numbers = std::vector<std::int64_t>;

inline Numbers numbers(const Array& array) { return array.to_vector<std::int64_t>(); }

/// A ufunc whose every result on small whole numbers is exact.
struct Model {
  Ufunc ufunc;
  DType input;
  DType dtype;
  std::function<std::int64_t(std::int64_t, std::int64_t)> combine;
};

/// One for each way that a loop can be built and be given its lines.
inline std::vector<Model> models(const Queue& queue) {
  const auto add = std::plus<std::int64_t>();
  const auto subtract = std::minus<std::int64_t>();
  const auto larger = [](std::int64_t a, std::int64_t b) { return std::max(a, b); };
  const auto chain = [](std::int64_t a, std::int64_t b) -> std::int64_t { return (a * 31 + b) & 0xffffffff; };
  std::vector<Model> all{{test_ufunc("sum"), DType::float32, DType::float32, add},
                         {test_ufunc("sum"), DType::int8, DType::int64, add},
                         {test_ufunc("sum"), DType::float64, DType::float32, add},
                         {test_ufunc("sum"), DType::complex128, DType::complex128, add},
                         {test_ufunc("sum"), DType::uint8, DType::uint8,
                          [](std::int64_t a, std::int64_t b) { return (a + b) % 256; }},
                         {test_ufunc("bare_sum"), DType::int64, DType::int64, add},
                         {test_ufunc("larger"), DType::int16, DType::int16, larger},
                         {test_ufunc("chain"), DType::uint32, DType::uint32, chain},
                         {test_ufunc("chain"), DType::uint8, DType::uint32, chain},
                         {test_ufunc("handmade_add"), DType::float32, DType::float32, add},
                         {test_ufunc("handmade_subtract"), DType::float32, DType::float32, subtract}};
  if (queue.device().is_cpu())
    all.push_back({test_ufunc("plain_subtract"), DType::float64, DType::float64, subtract});
  return all;
}

class Draws {
 public:
  explicit Draws(unsigned seed) : engine_(seed) {}

  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(engine_() % (most - least + 1));
  }
  bool one_in(std::int64_t count) { return between(1, count) == 1; }
  template <class T>
  const T& pick(const std::vector<T>& choices) {
    return choices[between(0, std::ssize(choices) - 1)];
  }

  /// With one axis about as long as some piece that the methods cut.
  Shape shape(std::int64_t most_elements) {
    Shape shape(between(1, 3));
    for (std::int64_t& size : shape) size = pick<std::int64_t>({1, 2, 3, 4, 5, 8, 17, 32});
    std::int64_t& longest = shape[between(0, std::ssize(shape) - 1)];
    longest = 1;
    const std::int64_t room = std::max<std::int64_t>(1, most_elements / empty(shape).size());
    longest = std::min(
        room, pick<std::int64_t>({2, 8, 16, 64, 128, 256, 512, 2048, 4096}) * between(1, 3) + between(-1, 1));
    return shape;
  }

  Numbers numbers(std::int64_t count, std::int64_t least, std::int64_t most) {
    Numbers drawn(count);
    for (std::int64_t& number : drawn) number = between(least, most);
    return drawn;
  }

  /// Uninitialised, with its axes in any order, and some reversed, strided or offset.
  Array layout(const Shape& shape, DType dtype, const Queue& queue) {
    if (one_in(3)) return empty(shape, dtype, queue);
    Numbers order(shape.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, engine_);
    Shape stored(shape.size());
    std::vector<Index> slices(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const std::int64_t step = pick<std::int64_t>({1, 1, 1, -1, 2});
      const std::int64_t skipped = step == 1 && one_in(4) ? 1 : 0;
      stored[order[axis]] = shape[axis] * std::abs(step) + skipped;
      slices[axis] = Slice{.start = skipped == 0 ? std::nullopt : std::optional(skipped), .step = step};
    }
    return empty(stored, dtype, queue).transpose(order).slice(slices);
  }

  Array array(const Numbers& values, const Shape& shape, DType dtype, const Queue& queue) {
    Array array = layout(shape, dtype, queue);
    array.assign(asarray(values).astype(dtype).reshape(shape));
    return array;
  }

 private:
  std::mt19937_64 engine_;
};

/// An array in C order, seen as (outer, length, inner) around one axis.
struct Around {
  Around(const Shape& shape, std::int64_t axis) : length(shape[axis]) {
    for (std::int64_t other = 0; other < std::ssize(shape); ++other)
      (other < axis ? outer : inner) *= other == axis ? 1 : shape[other];
  }

  std::int64_t outer = 1;
  std::int64_t length;
  std::int64_t inner = 1;
};

/// A left fold without code of its own takes a launch for each step, which the emulator is slow at.
inline std::int64_t most_elements(const Model& model) {
  return is_emulated() ? (model.ufunc.reorderable() ? 9000 : 600) : 40000;
}

/// Runs a check with each model, on several seeds.
inline void for_each_trial(const Queue& queue, unsigned seeds,
                           const std::function<void(const Model&, Draws&)>& check) {
  unsigned seed = 0;
  for (const Model& model : models(queue)) {
    for (unsigned trial = 0; trial < seeds * trial_factor() && !::testing::Test::HasFailure(); ++trial) {
      SCOPED_TRACE(model.ufunc.name() + ", seed " + std::to_string(++seed));
      Draws draws(seed);
      check(model, draws);
    }
  }
}

}  // namespace ufkit::test
