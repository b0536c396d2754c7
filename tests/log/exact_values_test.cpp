// Results that must be exact, or the nearest value: powers of the base, and inputs that trip shortcuts.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "log/expectations.hpp"
#include "support/targets.hpp"

namespace ufkit::test {
namespace {

template <class T>
std::vector<Case<T>> powers_of_two() {
  std::vector<Case<T>> cases;
  for (int k = precision_of<T>.min_subnormal_exponent(); k <= precision_of<T>.max_exponent; ++k) {
    cases.push_back({convert<T>(std::ldexp(1.0, k)), convert<T>(k)});
  }
  return cases;
}

/// 10^k is 2^k 5^k, so it is exact for as long as 5^k fits in the significand.
template <class T>
std::vector<Case<T>> powers_of_ten() {
  std::vector<Case<T>> cases;
  std::int64_t power_of_five = 1;
  for (int k = 0; power_of_five < std::int64_t{1} << precision_of<T>.digits; ++k, power_of_five *= 5) {
    cases.push_back({convert<T>(std::ldexp(static_cast<double>(power_of_five), k)), convert<T>(k)});
  }
  return cases;
}

/// Each power on both halves of both axes.
template <class T>
void expect_on_axes(const Logarithm& function, const Queue& queue, const std::vector<Case<T>>& powers) {
  const auto quarter_turn = static_cast<T>(function.scale * std::numbers::pi_v<long double> / 2);
  std::vector<Case<complex<T>>> cases;
  for (const auto& [x, k] : powers) {
    cases.push_back({{x, 0}, {k, 0}});
    cases.push_back({{0, x}, {k, quarter_turn}});
    cases.push_back({{-x, 0}, {k, 2 * quarter_turn}});
    cases.push_back({{0, -x}, {k, -quarter_turn}});
  }
  expect_results(function, queue, cases);
}

UFKIT_SUITE_ON_TARGETS(LogExactValues);

TEST_P(LogExactValues, EveryPowerOfTwo) {
  for_real_types([&]<class T>(T) { expect_results(base_two, queue(), powers_of_two<T>()); });
  for_part_types([&]<class T>(T) { expect_on_axes(base_two, queue(), powers_of_two<T>()); });
}

TEST_P(LogExactValues, EveryExactPowerOfTen) {
  for_real_types([&]<class T>(T) { expect_results(base_ten, queue(), powers_of_ten<T>()); });
  for_part_types([&]<class T>(T) { expect_on_axes(base_ten, queue(), powers_of_ten<T>()); });
}

TEST_P(LogExactValues, SubnormalsAreNotFlushed) {
  expect_results<float>(base_two, queue(), {{0x1p-140F, -140}});
}

TEST_P(LogExactValues, SmallIntegersGiveTheNearestValue) {
  expect_results<float>(base_e, queue(), {{3, 1.0986123F}, {7, 1.9459101F}});
  expect_results<double>(base_e, queue(), {{3, 1.0986122886681098}, {9, 2.1972245773362196}});
}

TEST_P(LogExactValues, RealPartSurvivesNextToTheUnitCircle) {
  EXPECT_EQ(base_e(std::vector{complex<float>{1, 0x1p-13F}}, queue()).at(0).re, 7.450581e-09F);
  EXPECT_EQ(base_e(std::vector{complex<double>{0.28, 0.96}}, queue()).at(0).re, -2.6645352591003756e-17);
}

TEST_P(LogExactValues, ModulusNeitherOverflowsNorUnderflows) {
  expect_results<complex<float>>(
      base_e, queue(),
      {{{3e38F, 3e38F}, {88.94342F, 0.7853982F}}, {{0x1p-149F, 0x1p-149F}, {-102.93236F, 0.7853982F}}});
}

TEST_P(LogExactValues, InfinitePartKeepsItsAngleInBaseTen) {
  const auto infinity = math::infinity<double>();
  expect_results<complex<double>>(base_ten, queue(), {{{2, infinity}, {infinity, 0.6821881769209207}}});
}

TEST_P(LogExactValues, SignOfZeroChoosesTheSideOfTheCut) {
  using std::numbers::pi;
  expect_results<complex<double>>(base_e, queue(),
                                  {{{-9, 0.0}, {2.1972245773362196, pi}},
                                   {{-9, -0.0}, {2.1972245773362196, -pi}},
                                   {{-0.0, -0.0}, {-math::infinity<double>(), -pi}}});
}

}  // namespace
}  // namespace ufkit::test
