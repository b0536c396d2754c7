// Inputs, layouts and tolerances for the tests of examples/science.
#pragma once

#include <cmath>
#include <random>

#include "support/checks.hpp"
#include "support/targets.hpp"

namespace ufkit::test {

using Exact = std::vector<long double>;
using Arrays = std::vector<Array>;
/// Judges a call's results against its inputs.
using Judge = std::function<void(const Arrays& inputs, const Results& results)>;

inline constexpr std::array real_dtypes{DType::float32, DType::float64};

struct Noise {
  double low = -1;
  double high = 1;
  double nan_share = 0;
  unsigned seed = 1;
};

inline Array uniform(const Shape& shape, DType dtype, const Queue& queue, const Noise& noise = {}) {
  std::mt19937 random(noise.seed);
  std::uniform_real_distribution<double> value(noise.low, noise.high);
  std::bernoulli_distribution missing(noise.nan_share);
  Doubles numbers(empty(shape).size());
  for (double& number : numbers) number = missing(random) ? NAN : value(random);
  return asarray(numbers).astype(dtype).reshape(shape).to_device(queue);
}

/// The values along the last axis, for each index of the others.
inline std::vector<Doubles> rows(const Array& array) {
  const Doubles all = values(array);
  const int64_t length = array.shape().back();
  std::vector<Doubles> split;
  for (auto row = all.begin(); row != all.end(); row += length) split.emplace_back(row, row + length);
  return split;
}

inline Exact without_nan(Doubles::const_iterator first, Doubles::const_iterator last) {
  Exact valid;
  std::copy_if(first, last, std::back_inserter(valid), [](double value) { return !std::isnan(value); });
  return valid;
}

/// NaN if there are no values.
inline long double mean_of(const Exact& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.0L) / static_cast<long double>(numbers.size());
}

inline double usual_tolerance(DType dtype) {
  return dtype == DType::float32 || dtype == DType::complex64 ? 1e-5 : 1e-12;
}

/// Within the tolerance times the largest finite expected magnitude, with NaN and infinities in the same
/// places.
inline ::testing::AssertionResult is_close(const Doubles& actual, const Exact& expected, double tolerance) {
  if (actual.size() != expected.size())
    return ::testing::AssertionFailure() << actual.size() << " values, not " << expected.size();
  long double largest = 0;
  for (const long double value : expected) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const bool same = actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]));
    if (!same && !(std::abs(actual[i] - expected[i]) <= tolerance * largest))
      return ::testing::AssertionFailure()
             << "element " << i << " is " << actual[i] << ", not " << expected[i];
  }
  return ::testing::AssertionSuccess();
}

inline ::testing::AssertionResult is_close(const Array& actual, const Exact& expected) {
  return is_close(values(actual), expected, usual_tolerance(actual.dtype()));
}

/// Whether the action throws the SignalledError of that name, at that index.
inline ::testing::AssertionResult signals(const std::function<void()>& action, const std::string& name,
                                          const std::vector<int64_t>& index) {
  try {
    action();
  } catch (const SignalledError& error) {
    if (error.name == name && error.index == index) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << error.name << " at " << to_string(error.index);
  }
  return ::testing::AssertionFailure() << "no error";
}

inline Array reversed(const Array& array) {
  return array.slice(std::vector<Index>(array.ndim(), Slice{.step = -1}));
}

inline Results call_with(const Ufunc& function, const Arrays& inputs, const CallOptions& options = {}) {
  return function.call(std::vector<Input>(inputs.begin(), inputs.end()), options);
}

/// Judges calls on several views of inputs that share their first axis, which is the batch.
inline void check_layouts(const Ufunc& function, const Arrays& inputs, const CallOptions& options,
                          const Judge& judge) {
  const auto check = [&](const std::string& layout, const Arrays& views) {
    SCOPED_TRACE(layout);
    const Results results = call_with(function, views, options);
    for (const Array& result : results) ASSERT_EQ(result.shape().at(0), views[0].shape()[0]);
    judge(views, results);
  };
  const auto check_all = [&](const std::string& layout, Array (*view)(const Array&)) {
    Arrays views;
    std::transform(inputs.begin(), inputs.end(), std::back_inserter(views), view);
    check(layout, views);
  };
  check("contiguous", inputs);
  check_all("transposed", [](const Array& x) { return x.copy(Order::F); });
  check_all("reversed", reversed);
  check_all("an empty batch", [](const Array& x) { return x.slice({Slice{0, 0}}); });
  check_all("a batch of one", [](const Array& x) { return x.slice({Slice{0, 1}}); });
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Arrays views = inputs;
    views[i] = inputs[i].slice({Slice{0, 1}}).broadcast_to(inputs[i].shape());
    check("input " + std::to_string(i) + " broadcast", views);
  }

  SCOPED_TRACE("out=");
  CallOptions with_out = options;
  Results outputs;
  for (const Array& result : call_with(function, inputs, options)) {
    const Array out = reversed(ones_like(result, {.order = Order::F}));
    outputs.push_back(out);
    with_out.out.push_back(out);
  }
  call_with(function, inputs, with_out);
  judge(inputs, outputs);
}

}  // namespace ufkit::test
