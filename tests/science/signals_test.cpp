// The science examples that slide along a signal.
#include <climits>
#include <complex>

#include "science/workloads.hpp"

namespace ufkit::test {
namespace {

UFKIT_SUITE_ON_TARGETS(RollingMean);
UFKIT_SUITE_ON_TARGETS(FirDecimate);

/// Each window afresh. There is one width for each row, or one for all.
Exact window_means(const Array& x, const Doubles& widths, std::size_t min_count = 1) {
  Exact means;
  std::size_t index = 0;
  for (const Doubles& row : rows(x)) {
    const auto width = static_cast<int64_t>(widths[index++ % widths.size()]);
    for (int64_t end = 1; end <= std::ssize(row); ++end) {
      const Exact valid = without_nan(row.begin() + std::max<int64_t>(end - width, 0), row.begin() + end);
      means.push_back(valid.size() >= min_count ? mean_of(valid) : NAN);
    }
  }
  return means;
}

::testing::AssertionResult has_means(const Array& actual, const Exact& expected) {
  return is_close(values(actual), expected, actual.dtype() == DType::float32 ? 1e-5 : 1e-10);
}

TEST_P(RollingMean, MatchesFreshWindowsInEveryLayout) {
  for (const DType dtype : real_dtypes) {
    check_layouts(test_ufunc("rolling_mean"),
                  {uniform({7, 131}, dtype, queue(), {.nan_share = 0.1}),
                   array<int32_t>({20, 1, 2, 130, 131, 132, INT_MAX})},
                  {}, [&](const Arrays& inputs, const Results& results) {
                    EXPECT_EQ(results[0].dtype(), dtype);
                    EXPECT_TRUE(has_means(results[0], window_means(inputs[0], values(inputs[1]))));
                  });
  }
}

TEST_P(RollingMean, SharesOneLongRow) {
  const Array x =
      uniform({100'003}, DType::float64, queue(), {.low = 1e4, .high = 1e4 + 2, .nan_share = 0.1});
  EXPECT_TRUE(has_means(test_ufunc("rolling_mean")(x, 20), window_means(x, {20})));
}

TEST_P(RollingMean, TakesWindowsWiderThanAMembersShare) {
  constexpr int n = 100'003;
  for (const int width : {60'000, INT_MAX}) {
    Exact expected;
    for (int i = 0; i < n; ++i) expected.push_back((std::max(i - width + 1, 0) + i) / 2.0L);
    EXPECT_TRUE(has_means(test_ufunc("rolling_mean")(counting({n}, queue()), width), expected)) << width;
  }
}

TEST_P(RollingMean, RunsAlongTheFirstAxis) {
  const Array x = uniform({60, 5, 9}, DType::float32, queue(), {.nan_share = 0.1});
  const Array means = test_ufunc("rolling_mean")(x, 20, {.axis = 0});
  ASSERT_EQ(means.shape(), x.shape());
  EXPECT_TRUE(has_means(means.transpose(), window_means(x.transpose(), {20})));
}

TEST_P(RollingMean, NeedsMinCountValues) {
  const Array x = uniform({3, 200}, DType::float64, queue(), {.nan_share = 0.5});
  for (const int min_count : {0, 3, 5, 6}) {
    const Array means = test_ufunc("rolling_mean")(x, 5, {.params = {{"min_count", min_count}}});
    EXPECT_TRUE(has_means(means, window_means(x, {5}, min_count))) << min_count;
  }
}

TEST_P(RollingMean, RecoversOnceInfinitiesLeaveTheWindow) {
  const Array x = array<double>({1, INFINITY, 2, 3, 4, -INFINITY, INFINITY, NAN, 5, 6, 7});
  EXPECT_TRUE(has_means(test_ufunc("rolling_mean")(x, 2),
                        {1, INFINITY, INFINITY, 2.5, 3.5, -INFINITY, NAN, INFINITY, 5, 5.5, 6.5}));
}

TEST_P(RollingMean, RecoversOnceHugeValuesLeaveTheWindow) {
  for (const double huge : {1e17, 1e308}) {
    const Array means = test_ufunc("rolling_mean")(array<double>({huge, huge, 1, 1, 1, 1, 1}), 2);
    EXPECT_EQ(values(means.slice({Slice{3}})), Doubles(4, 1));
  }
}

TEST_P(RollingMean, TakesEmptyRows) {
  EXPECT_EQ(test_ufunc("rolling_mean")(empty({3, 0}, DType::float32, queue()), 4).shape(), (Shape{3, 0}));
}

TEST_P(RollingMean, WorksInPlace) {
  const Array x = uniform({3, 500}, DType::float64, queue(), {.nan_share = 0.1});
  const Exact expected = window_means(x, {20});
  test_ufunc("rolling_mean")(x, 20, {.out = x});
  EXPECT_TRUE(has_means(x, expected));
}

TEST_P(RollingMean, NamesTheFirstRowWithAnEmptyWindow) {
  const Ufunc rolling_mean = test_ufunc("rolling_mean");
  const Array widths = array<int32_t>({2, 1, 0, INT_MIN});
  for (const int64_t n : {2, 3000})
    EXPECT_TRUE(signals([&] { rolling_mean(counting({4, n}, queue()), widths); }, "empty_window", {2})) << n;
  EXPECT_TRUE(has_means(rolling_mean(counting({4, 2}, queue()), widths, {.errors = Errors::ignore}),
                        {0, 0.5, 2, 3, NAN, NAN, NAN, NAN}));
}

using Complex = std::complex<double>;

/// Real and imaginary parts in turn.
Doubles parts(const Array& array) {
  Doubles all;
  for (const Complex value : array.to_vector<Complex>()) all.insert(all.end(), {value.real(), value.imag()});
  return all;
}

/// Scatters each product into the full convolution, and then thins that.
void judge_filtered(const Array& x, const Array& taps, int64_t step, const Array& y) {
  const int64_t n = x.shape().back(), m = taps.shape().back();
  const Doubles samples = parts(x);
  const std::vector<Doubles> filters = rows(taps);
  Exact expected;
  for (int64_t row = 0; row < x.size() / n; ++row) {
    const Doubles& filter = filters[row % filters.size()];
    Exact full(2 * (n + m - 1));
    for (int64_t i = 0; i < 2 * n; ++i) {
      const long double sample = samples[2 * n * row + i];
      for (int64_t j = 0; j < m; ++j) full[i + 2 * j] += sample * filter[j];
    }
    for (int64_t i = 0; i < n + m - 1; i += step)
      expected.insert(expected.end(), {full[2 * i], full[2 * i + 1]});
  }
  EXPECT_EQ(y.dtype(), x.dtype());
  EXPECT_TRUE(is_close(parts(y), expected, usual_tolerance(y.dtype())));
}

void check_filter(const Array& x, const Array& taps, int64_t step) {
  judge_filtered(x, taps, step, test_ufunc("fir_decimate")(x, taps, {.params = {{"step", step}}}));
}

TEST_P(FirDecimate, MatchesTheFullConvolutionInEveryLayout) {
  const Doubles numbers = values(uniform({2 * 5 * 90}, DType::float64, {}));
  std::vector<Complex> samples;
  for (std::size_t i = 0; i < numbers.size(); i += 2) samples.emplace_back(numbers[i], numbers[i + 1]);

  for (const auto& [signal_dtype, tap_dtype] : {std::pair{DType::float32, DType::float32},
                                                {DType::float64, DType::float64},
                                                {DType::complex64, DType::float32},
                                                {DType::complex128, DType::float64}}) {
    const Arrays operands{array(samples).astype(signal_dtype).reshape({5, 90}),
                          uniform({5, 37}, tap_dtype, queue(), {.seed = 2})};
    for (const int step : {1, 8}) {
      check_layouts(test_ufunc("fir_decimate"), operands, {.params = {{"step", step}}},
                    [&](const Arrays& inputs, const Results& results) {
                      judge_filtered(inputs[0], inputs[1], step, results[0]);
                    });
    }
  }
}

TEST_P(FirDecimate, TakesLongSignalsLongFiltersAndLongSteps) {
  const auto noise = [&](const Shape& shape) {
    return uniform(shape, DType::float32, queue(), {.seed = static_cast<unsigned>(shape.back())});
  };
  check_filter(noise({70'001}), noise({17}), 1);
  check_filter(noise({1500}), noise({1025}), 8);
  check_filter(noise({3, 5}), noise({129}), 3);
  check_filter(noise({3, 1}), noise({1}), 1);
  check_filter(noise({3, 40}), noise({7}), int64_t{1} << 62);
}

TEST_P(FirDecimate, GivesZerosWithoutSamplesOrTaps) {
  const Ufunc fir_decimate = test_ufunc("fir_decimate");
  const Array none = array<double>({});
  EXPECT_EQ(values(fir_decimate(none, array<double>({1, 2, 3}))), (Doubles{0, 0}));
  EXPECT_EQ(values(fir_decimate(array<double>({1, 2, 3}), none)), (Doubles{0, 0}));
  EXPECT_EQ(fir_decimate(none, none).shape(), Shape{0});
}

TEST_P(FirDecimate, ConfinesAnInfinityToItsReach) {
  EXPECT_EQ(values(test_ufunc("fir_decimate")(array<double>({1, INFINITY, 2, 3}), array<double>({1, -1}))),
            (Doubles{1, INFINITY, -INFINITY, 1, -3}));
}

TEST_P(FirDecimate, KnowsItsShapeAndRefusesOthersBeforeWriting) {
  const Ufunc fir_decimate = test_ufunc("fir_decimate");
  EXPECT_EQ(fir_decimate.output_shapes({{3200, 8192}, {129}}, {.params = {{"step", 8}}}),
            (std::vector<Shape>{{3200, 1040}}));
  const Array x = counting({4}, queue()), taps = counting({3}, queue());
  const Array out = ones({6}, DType::float64, queue());
  EXPECT_ERROR((fir_decimate(x, taps, {.out = out, .params = {{"step", 2}}})), ShapeError, "p", "6", "3");
  EXPECT_ERROR((fir_decimate(x, taps, {.out = out, .params = {{"step", 0}}})), ValueError, "step");
  EXPECT_EQ(values(out), Doubles(6, 1));
}

}  // namespace
}  // namespace ufkit::test
