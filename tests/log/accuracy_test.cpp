// Errors against multiprecision arithmetic stay within the bounds that the table declares. This is
// independent of the C library, on which the references for `ufkit check` rest.
#include <gtest/gtest.h>

#include <algorithm>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <cstddef>
#include <vector>

#include "log/logarithms.hpp"
#include "log/samples.hpp"
#include "support/targets.hpp"

namespace ufkit::test {
namespace {

namespace mp = boost::multiprecision;

/// Wide enough to hold the square of a double exactly.
using Wide = mp::number<mp::cpp_bin_float<128, mp::digit_base_2>, mp::et_off>;

// References are kept as long double, whose rounding is a thousandth of a double's ulp.
template <class T>
long double natural_log(T x) {
  return static_cast<long double>(log(Wide(convert<double>(x))));
}

template <class T>
complex<long double> natural_log(complex<T> z) {
  const Wide larger = std::max(std::abs(z.re), std::abs(z.im));
  const Wide smaller = std::min(std::abs(z.re), std::abs(z.im));
  // Next to the unit circle even 128 bits would lose the result in the sum of the squares.
  const Wide excess = (larger * larger - 1) + smaller * smaller;
  const Wide log_norm =
      abs(excess) < 0x1p-40 ? excess - excess * excess / 2 : log(larger * larger + smaller * smaller);
  const auto angle = static_cast<long double>(atan2(Wide(std::abs(z.im)), Wide(z.re)));
  return {static_cast<long double>(log_norm / 2), std::signbit(z.im) ? -angle : angle};
}

template <class T>
double error_of(T result, long double natural, const Logarithm& function) {
  return ulp_error(result, natural * function.scale);
}

template <class T>
double error_of(complex<T> result, complex<long double> natural, const Logarithm& function) {
  return std::max(error_of(result.re, natural.re, function), error_of(result.im, natural.im, function));
}

template <class T>
struct Reference {
  std::vector<T> inputs;
  std::vector<decltype(natural_log(T{}))> natural_logs;

  Reference() {
    if constexpr (is_complex<T>) {
      inputs = complex_samples<typename T::value_type>();
    } else {
      inputs = real_samples<T>();
    }
    for (const T& x : inputs) natural_logs.push_back(natural_log(x));
  }
};

template <class T>
void expect_within_bounds(const Queue& queue) {
  static const Reference<T> reference;  // shared by the targets
  for (const Logarithm& function : logarithms) {
    const std::vector<T> results = function(reference.inputs, queue);
    ASSERT_EQ(results.size(), reference.inputs.size());
    std::vector<double> errors(results.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      errors[i] = error_of(results[i], reference.natural_logs[i], function);
    }
    const auto worst = std::ranges::max_element(errors) - errors.begin();
    EXPECT_LE(errors[worst], function.max_ulp<T>())
        << function.name << " of " << exact_text(reference.inputs[worst]) << " is "
        << exact_text(results[worst]);
  }
}

UFKIT_SUITE_ON_TARGETS(LogAccuracy);

TEST_P(LogAccuracy, Float32) { expect_within_bounds<float>(queue()); }
TEST_P(LogAccuracy, Float64) { expect_within_bounds<double>(queue()); }
TEST_P(LogAccuracy, Complex64) { expect_within_bounds<complex<float>>(queue()); }
TEST_P(LogAccuracy, Complex128) { expect_within_bounds<complex<double>>(queue()); }

TEST(LogUlpError, CountsSpacingsAtTheExactValue) {
  EXPECT_EQ(ulp_error(1.0F, 1 + 0x1p-24L), 0.5);
  EXPECT_EQ(ulp_error(1.0F, 1 - 0x1p-24L), 1);
  EXPECT_EQ(ulp_error(0x1p-1073, 0.0L), 2);
  EXPECT_EQ(ulp_error(half(-2.0F), -2 - 0x1p-9L), 1);
  EXPECT_TRUE(std::isinf(ulp_error(math::nan<float>(), 1.0L)));
}

}  // namespace
}  // namespace ufkit::test
