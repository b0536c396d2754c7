// Zeros, infinities and NaN, as C99 gives them in Annex F (real) and Annex G (complex).
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "log/expectations.hpp"
#include "log/samples.hpp"
#include "support/targets.hpp"

namespace ufkit::test {
namespace {

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// Stands for several positive finite values, from the least to the greatest.
constexpr double finite = 2;

template <class T>
std::vector<T> values_of(double value) {
  if (std::abs(value) != finite) return {convert<T>(value)};
  constexpr Precision precision = precision_of<T>;
  const double least = std::ldexp(1.0, precision.min_subnormal_exponent());
  const double greatest = std::ldexp(2 - std::ldexp(1.0, 1 - precision.digits), precision.max_exponent);
  std::vector<T> values;
  for (const double magnitude : {least, 0.75, 1.0, 3.0, greatest}) {
    values.push_back(convert<T>(std::copysign(magnitude, value)));
  }
  return values;
}

/// For every base and real type.
void expect_real(const Queue& queue, double input, double result) {
  for_real_types([&]<class T>(T) {
    std::vector<Case<T>> cases;
    for (const T x : values_of<T>(input)) cases.push_back({x, convert<T>(result)});
    for (const Logarithm& function : logarithms) expect_results(function, queue, cases);
  });
}

/// For every base and complex type, and for the conjugate too. The angle is in multiples of pi.
void expect_complex(const Queue& queue, complex<double> input, double real_part, double angle) {
  for_part_types([&]<class T>(T) {
    for (const Logarithm& function : logarithms) {
      const complex<T> result{static_cast<T>(real_part),
                              static_cast<T>(angle * std::numbers::pi_v<long double> * function.scale)};
      std::vector<Case<complex<T>>> cases;
      for (const T re : values_of<T>(input.re)) {
        for (const T im : values_of<T>(input.im)) {
          cases.push_back({{re, im}, result});
          cases.push_back({{re, -im}, conj(result)});
        }
      }
      expect_results(function, queue, cases);
    }
  });
}

UFKIT_SUITE_ON_TARGETS(LogSpecialValues);

TEST_P(LogSpecialValues, OneGivesPositiveZero) {
  expect_real(queue(), 1, 0.0);
  expect_complex(queue(), {1, 0.0}, 0.0, 0.0);
}

TEST_P(LogSpecialValues, EitherZeroGivesMinusInfinity) {
  expect_real(queue(), 0.0, -inf);
  expect_real(queue(), -0.0, -inf);
}

TEST_P(LogSpecialValues, NegativesGiveNaN) {
  expect_real(queue(), -finite, nan);
  expect_real(queue(), -inf, nan);
}

TEST_P(LogSpecialValues, InfinityAndNaNPassThrough) {
  expect_real(queue(), inf, inf);
  expect_real(queue(), nan, nan);
  expect_real(queue(), -nan, nan);
}

TEST_P(LogSpecialValues, EveryNegativeOrNaNOf16BitsGivesNaN) {
  const auto check = [&]<class T>(T) {
    std::vector<Case<T>> cases;
    for (const T x : every_value<T>()) {
      if (convert<float>(x) < 0 || std::isnan(convert<float>(x))) cases.push_back({x, convert<T>(nan)});
    }
    for (const Logarithm& function : logarithms) expect_results(function, queue(), cases);
  };
  check(half{});
  check(bfloat16{});
}

TEST_P(LogSpecialValues, ComplexZerosKeepTheirAngles) {
  expect_complex(queue(), {0.0, 0.0}, -inf, 0.0);
  expect_complex(queue(), {-0.0, 0.0}, -inf, 1);
}

TEST_P(LogSpecialValues, InfiniteImaginaryPart) {
  for (const double re : {finite, 0.0, -0.0, -finite}) expect_complex(queue(), {re, inf}, inf, 0.5);
}

TEST_P(LogSpecialValues, InfiniteRealPart) {
  for (const double im : {0.0, finite}) {
    expect_complex(queue(), {inf, im}, inf, 0.0);
    expect_complex(queue(), {-inf, im}, inf, 1);
  }
}

TEST_P(LogSpecialValues, BothPartsInfinite) {
  expect_complex(queue(), {inf, inf}, inf, 0.25);
  expect_complex(queue(), {-inf, inf}, inf, 0.75);
}

TEST_P(LogSpecialValues, InfinityBesideNaNKeepsAnInfiniteRealPart) {
  expect_complex(queue(), {inf, nan}, inf, nan);
  expect_complex(queue(), {-inf, nan}, inf, nan);
  expect_complex(queue(), {nan, inf}, inf, nan);
}

TEST_P(LogSpecialValues, NaNBesideAnythingElseSpreads) {
  for (const double other : {finite, 0.0, -0.0, -finite, nan}) {
    expect_complex(queue(), {other, nan}, nan, nan);
    expect_complex(queue(), {nan, other}, nan, nan);
  }
}

}  // namespace
}  // namespace ufkit::test
