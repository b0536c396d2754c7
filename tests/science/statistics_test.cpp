// The science examples that reduce a row.
#include "science/workloads.hpp"

namespace ufkit::test {
namespace {

UFKIT_SUITE_ON_TARGETS(NanMoments);
UFKIT_SUITE_ON_TARGETS(QuantileGrid);

/// So far from zero that a sum of squares loses the variance.
constexpr Noise offset_noise{.low = 1e4 - 1, .high = 1e4 + 1, .nan_share = 0.1};

void judge_moments(const Arrays& inputs, const Results& results) {
  EXPECT_EQ(results[0].dtype(), DType::int64);
  const Doubles counts = values(results[0]), means = values(results[1]), variances = values(results[2]);
  std::size_t i = 0;
  for (const Doubles& row : rows(inputs[0])) {
    const Exact valid = without_nan(row.begin(), row.end());
    const long double mean = mean_of(valid);
    long double squares = 0;
    for (const long double value : valid) squares += (value - mean) * (value - mean);
    const long double variance =
        valid.size() > 1 ? squares / static_cast<long double>(valid.size() - 1) : NAN;
    ASSERT_EQ(counts.at(i), valid.size()) << "row " << i;
    ASSERT_TRUE(is_close({means.at(i)}, {mean}, 1e-9)) << "row " << i;
    ASSERT_TRUE(is_close({variances.at(i)}, {variance}, 1e-9)) << "row " << i;
    ++i;
  }
}

void check_moments(const Array& x) { judge_moments({x}, test_ufunc("nan_moments").call({x})); }

TEST_P(NanMoments, MatchTwoPassesInEveryLayout) {
  for (const DType dtype : real_dtypes) {
    for (const Shape& shape : {Shape{70, 3}, Shape{5, 301}})
      check_layouts(test_ufunc("nan_moments"), {uniform(shape, dtype, queue(), offset_noise)}, {},
                    judge_moments);
  }
}

TEST_P(NanMoments, StayAccurateAndRepeatOnOneLargeCore) {
  const Ufunc nan_moments = test_ufunc("nan_moments");
  const int64_t n = is_emulated() ? 100'003 : 5'000'003;
  const Array x = uniform({n}, DType::float32, queue(), offset_noise);
  const Results first = nan_moments.call({x});
  judge_moments({x}, first);
  for (int run = 0; run < 3; ++run) {
    const Results again = nan_moments.call({x});
    for (std::size_t i = 0; i < first.size(); ++i) EXPECT_EQ(values(again[i]), values(first[i]));
  }
}

TEST_P(NanMoments, StayAccurateWhenTheFirstValuesMislead) {
  const Array x = uniform({2, 20'000}, DType::float64, queue(), {.low = 1e6 - 1, .high = 1e6 + 1});
  x.slice({0, Slice{0, 100}}).fill(NAN);
  x.slice({1, 0}).fill(-1e9);
  check_moments(x);
}

TEST_P(NanMoments, CountPastTwoToThe31) {
  if (is_emulated() || !(on_cuda() || GetParam() == "avx2" || GetParam() == "neon"))
    GTEST_SKIP() << "NOT RUN: one fast target of each kind is enough";
  const int64_t n = (int64_t{1} << 31) + 77;
  const Results moments = test_ufunc("nan_moments").call({array<float>({10000.5F}).broadcast_to({n})});
  EXPECT_EQ(moments[0].item().as<int64_t>(), n);
  EXPECT_EQ(values(moments[1]), Doubles{10000.5});
  EXPECT_EQ(values(moments[2]), Doubles{0});
}

TEST_P(NanMoments, HaveNoVarianceWithoutFreedom) {
  const auto variance = [&](int ddof) {
    return test_ufunc("nan_moments").call({array<double>({1, NAN, 2, 6})}, {.params = {{"ddof", ddof}}})[2];
  };
  EXPECT_TRUE(is_close(variance(0), {14.0L / 3}));
  EXPECT_TRUE(is_close(variance(2), {14}));
  EXPECT_TRUE(is_close(variance(3), {NAN}));
  EXPECT_TRUE(is_close(variance(4), {NAN}));
}

TEST_P(NanMoments, TakeInfinitiesAndRowsWithoutValues) {
  check_moments(array<double>({NAN, NAN, NAN, INFINITY, 1, 2, 1, -INFINITY, NAN, INFINITY, -INFINITY, 0,
                               1e300, 1e300, NAN})
                    .reshape({-1, 3}));
  const Results of_nothing = test_ufunc("nan_moments").call({empty({2, 0}, DType::float32, queue())});
  EXPECT_EQ(values(of_nothing[0]), (Doubles{0, 0}));
  EXPECT_TRUE(is_close(of_nothing[1], {NAN, NAN}));
  EXPECT_TRUE(is_close(of_nothing[2], {NAN, NAN}));
}

Exact quantiles(const Array& x, int k) {
  Exact all;
  for (const Doubles& row : rows(x)) {
    Exact valid = without_nan(row.begin(), row.end());
    if (valid.empty()) valid.push_back(NAN);
    std::sort(valid.begin(), valid.end());
    for (int j = 0; j < k; ++j) {
      const long double position = (j + 0.5L) / k * static_cast<long double>(valid.size() - 1);
      const long double below = std::floor(position);
      all.push_back(
          std::lerp(valid[std::lround(below)], valid[std::lround(std::ceil(position))], position - below));
    }
  }
  return all;
}

TEST_P(QuantileGrid, MatchesSortedRowsInEveryLayout) {
  for (const DType dtype : real_dtypes) {
    const Array x = uniform({7, 51}, dtype, queue(), {.nan_share = 0.1});
    x.slice({3}).fill(NAN);
    const Array before = x.copy();
    check_layouts(test_ufunc("quantile_grid"), {x}, {.params = {{"k", 9}}},
                  [&](const Arrays& inputs, const Results& results) {
                    EXPECT_EQ(results[0].dtype(), dtype);
                    EXPECT_TRUE(is_close(results[0], quantiles(inputs[0], 9)));
                  });
    const Doubles original = values(before);
    EXPECT_TRUE(is_close(values(x), Exact(original.begin(), original.end()), 0));
  }
}

TEST_P(QuantileGrid, TakesCoresOfAnySize) {
  for (const int64_t n : {1, 2, 33, 1000, is_emulated() ? 5003 : 300'007}) {
    const Array x = uniform({2, n}, DType::float64, queue(), {.nan_share = 0.1});
    EXPECT_TRUE(is_close(test_ufunc("quantile_grid")(x, {.params = {{"k", 100}}}), quantiles(x, 100))) << n;
  }
}

TEST_P(QuantileGrid, TakesRepeatedAndOrderedValues) {
  constexpr int n = 600;
  const Array x = uniform({4, n}, DType::int32, queue(), {0, 5}).astype(DType::float32);
  x.slice({1}).fill(3);
  x.slice({2}).assign(counting({n}, queue()));
  x.slice({3}).assign(reversed(counting({n}, queue())));
  EXPECT_TRUE(is_close(test_ufunc("quantile_grid")(x, {.params = {{"k", n}}}), quantiles(x, n)));
}

TEST_P(QuantileGrid, RunsInPiecesUnderAScratchLimit) {
  const Array x = uniform({50, 51}, DType::float64, queue(), {.nan_share = 0.1});
  for (const int64_t limit : {64 << 20, 3000, 1}) {
    const Array found = test_ufunc("quantile_grid")(x, {.params = {{"k", 9}}, .scratch_limit = limit});
    EXPECT_TRUE(is_close(found, quantiles(x, 9))) << limit;
  }
}

TEST_P(QuantileGrid, TakesItsSizeFromAKeywordOrFromOut) {
  const Ufunc quantile_grid = test_ufunc("quantile_grid");
  const Array x = counting({9}, queue());
  const Array out = empty({4}, DType::float64, queue());
  EXPECT_EQ(values(quantile_grid(x, {.out = out})), (Doubles{1, 3, 5, 7}));
  EXPECT_EQ(quantile_grid(x, {.params = {{"k", 0}}}).shape(), Shape{0});
  EXPECT_ERROR(quantile_grid(x), Error, "quantile_grid", "k", "out");
  EXPECT_ERROR((quantile_grid(x, {.out = out, .params = {{"k", 5}}})), ShapeError, "k", "4", "5");
}

TEST_P(QuantileGrid, TakesExtremeValuesAndEmptyRows) {
  const auto quartiles = [](const Array& x) {
    return test_ufunc("quantile_grid")(x, {.params = {{"k", 2}}});
  };
  EXPECT_EQ(values(quartiles(array<double>({INFINITY, 1, NAN, -INFINITY}))), (Doubles{-INFINITY, INFINITY}));
  EXPECT_EQ(values(quartiles(array<double>({INFINITY, 1, 2, 3, -INFINITY}))), (Doubles{1, 3}));
  EXPECT_EQ(values(quartiles(array<double>({INFINITY, INFINITY}))), (Doubles{INFINITY, INFINITY}));
  EXPECT_TRUE(is_close(quartiles(array<double>({1.5e308, -1.5e308})), {-0.75e308, 0.75e308}));
  EXPECT_TRUE(is_close(quartiles(empty({2, 0}, DType::float32, queue())), Exact(4, NAN)));
}

}  // namespace
}  // namespace ufkit::test
