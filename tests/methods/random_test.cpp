// Random shapes, layouts and keywords, beside a loop over single elements.
#include "methods/model.hpp"

namespace ufkit::test {
namespace {

UFKIT_SUITE_ON_TARGETS(RandomMethods);

/// For each element in C order, its result's position in C order.
Numbers result_positions(const Shape& shape, const Numbers& axes, Shape& kept) {
  kept = shape;
  for (const std::int64_t axis : axes) kept[axis] = 1;
  return numbers(counting(kept).broadcast_to(shape));
}

TEST_P(RandomMethods, Reduce) {
  for_each_trial(queue(), 24, [&](const Model& model, Draws& draws) {
    const Shape shape = draws.shape(most_elements(model));
    const Numbers values = draws.numbers(empty(shape).size(), 0, model.input == DType::int16 ? 30000 : 9);
    Numbers axes;
    for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
      if (!draws.one_in(3) && (axes.empty() || model.ufunc.reorderable())) axes.push_back(axis);
    }
    Shape kept;
    const Numbers positions = result_positions(shape, axes, kept);
    ReduceOptions options{.axis = axes, .dtype = model.dtype, .keepdims = true};
    Numbers mask(values.size(), 1);
    if (draws.one_in(4)) {
      mask = draws.numbers(std::ssize(values), 0, 1);
      options.where = draws.array(mask, shape, DType::bool_, queue());
    }
    if (options.where || draws.one_in(2)) options.initial = 7;
    if (draws.one_in(2))
      options.out = draws.layout(kept, draws.one_in(2) ? model.dtype : DType::float64, queue());

    std::vector<std::optional<std::int64_t>> totals(empty(kept).size(),
                                                    options.initial ? std::optional(7) : std::nullopt);
    for (std::size_t i = 0; i < values.size(); ++i) {
      auto& total = totals[positions[i]];
      if (mask[i] != 0) total = total ? model.combine(*total, values[i]) : values[i];
    }
    const Array result = model.ufunc.reduce(draws.array(values, shape, model.input, queue()), options);
    ASSERT_EQ(result.shape(), kept);
    const Numbers computed = numbers(result);
    ASSERT_TRUE(std::ranges::equal(computed, totals)) << to_string(shape) << " over " << to_string(axes);
  });
}

TEST_P(RandomMethods, Accumulate) {
  for_each_trial(queue(), 16, [&](const Model& model, Draws& draws) {
    const Shape shape = draws.shape(most_elements(model));
    Numbers values = draws.numbers(empty(shape).size(), 0, model.input == DType::int16 ? 30000 : 9);
    const Array x = draws.array(values, shape, model.input, queue());
    AccumulateOptions options{.axis = draws.one_in(2) ? std::ranges::max_element(shape) - shape.begin()
                                                      : draws.between(0, x.ndim() - 1),
                              .dtype = model.dtype};
    if (draws.one_in(2))
      options.out =
          model.input == model.dtype && draws.one_in(2) ? x : draws.layout(shape, model.dtype, queue());

    const Around around(shape, options.axis);
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      if (i / around.inner % around.length > 0)
        values[i] = model.combine(values[i - around.inner], values[i]);
    }
    ASSERT_TRUE(numbers(model.ufunc.accumulate(x, options)) == values)
        << to_string(shape) << " along " << options.axis;
  });
}

TEST_P(RandomMethods, Reduceat) {
  for_each_trial(queue(), 6, [&](const Model& model, Draws& draws) {
    const Shape shape = draws.shape(most_elements(model) / 3);
    const Numbers values = draws.numbers(empty(shape).size(), 0, 9);
    const std::int64_t axis = draws.between(0, std::ssize(shape) - 1);
    const Around around(shape, axis);
    Numbers indices = draws.numbers(draws.pick<std::int64_t>({1, 3, 20}), 0, around.length - 1);
    if (draws.one_in(2)) std::ranges::sort(indices);

    Numbers expected;
    for (std::int64_t i = 0; i < around.outer * std::ssize(indices) * around.inner; ++i) {
      const std::size_t segment = i / around.inner % indices.size();
      const std::int64_t end = segment + 1 < indices.size() ? indices[segment + 1] : around.length;
      const std::int64_t* line =
          &values[i / around.inner / indices.size() * around.length * around.inner + i % around.inner];
      expected.push_back(line[indices[segment] * around.inner]);
      for (std::int64_t step = indices[segment] + 1; step < end; ++step)
        expected.back() = model.combine(expected.back(), line[step * around.inner]);
    }
    const Array x = draws.array(values, shape, model.input, queue());
    const Array given = asarray(indices, draws.one_in(2) ? queue() : Queue{}).astype(DType::int32);
    ASSERT_TRUE(numbers(model.ufunc.reduceat(x, given, {.axis = axis, .dtype = model.dtype})) == expected)
        << to_string(shape) << " along " << axis;
  });
}

TEST_P(RandomMethods, At) {
  for_each_trial(queue(), 6, [&](const Model& model, Draws& draws) {
    const Shape shape = draws.shape(200);
    Numbers expected = draws.numbers(empty(shape).size(), 0, 9);
    const Array target = draws.array(expected, shape, model.dtype, queue());
    const std::int64_t count = draws.pick<std::int64_t>({1, 7, 90});
    const std::int64_t indexed = draws.between(1, std::ssize(shape));

    std::vector<Array> indices;
    Numbers rows(count);
    for (std::int64_t axis = 0; axis < indexed; ++axis) {
      const Numbers drawn = draws.numbers(count, -shape[axis], shape[axis] - 1);
      indices.push_back(draws.array(drawn, {count}, DType::int16, queue()));
      for (std::int64_t i = 0; i < count; ++i)
        rows[i] = rows[i] * shape[axis] + (drawn[i] + shape[axis]) % shape[axis];
    }
    Shape picked(shape.begin() + indexed - 1, shape.end());
    picked[0] = count;
    const Shape given(picked.begin() + draws.between(0, std::ssize(picked)), picked.end());
    const Array operand = draws.array(draws.numbers(empty(given).size(), 0, 9), given, model.dtype, queue());
    const Numbers values = numbers(operand.broadcast_to(picked));
    const std::int64_t width = std::ssize(values) / count;
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      std::int64_t& element = expected[rows[i / width] * width + i % width];
      element = model.combine(element, values[i]);
    }
    model.ufunc.at(target, indices, operand);
    ASSERT_TRUE(numbers(target) == expected) << to_string(shape) << " with " << indexed << " indices";
  });
}

}  // namespace
}  // namespace ufkit::test
