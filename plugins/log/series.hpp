// The logarithm of a reduced argument: k log 2 + log(1 + f).
//
// Each base has its own coefficients, since rescaling a natural logarithm would round twice. The two large
// terms enter as exact products inside an fma, and the rest is small enough for its roundings to count
// little.
#pragma once

#include "coefficients.hpp"
#include "reduction.hpp"
#include "ufkit/sdk.hpp"

namespace logs {

/// log(1 + f) = slope lead + tail. `tail(small)` adds `small` on the way, at no further rounding of its size.
template <Base base, class T>
struct Series;

template <Base base>
struct Series<base, float> {
  using C = Coefficients<base, float>;
  static constexpr float slope = C::scale;

  float lead;

  UFKIT_FN explicit Series(float f) : lead(f) {}

  UFKIT_FN float tail(float small) const { return ufkit::math::fma(lead, C::log_excess(lead), small); }
};

/// A polynomial in f would need over twenty terms. ln(1 + f) = 2 atanh(s), with s = f / (2 + f), needs eight.
template <Base base>
struct Series<base, double> {
  using C = Coefficients<base, double>;
  static constexpr double slope = 2 * C::scale;

  double lead;       ///< s
  double remainder;  ///< f - s (2 + f), which rounding s lost

  UFKIT_FN explicit Series(double f)
      : lead(f / (2 + f)), remainder(ufkit::math::fma(-lead, f, ufkit::math::fma(-2.0, lead, f))) {}

  UFKIT_FN double tail(double small) const {
    using ufkit::math::fma;
    // The remainder is worth K / (1 + s) times as much in the result, and K (1 - s) is near enough.
    const double correction = fma(remainder, fma(-lead, C::scale, C::scale), small);
    return fma(lead, C::atanh_excess(lead * lead), correction);
  }
};

/// Rounds the large terms once, in the last addition, so the result is nearly always the nearest one.
template <Base base, class T>
UFKIT_FN T accurate_log(Reduced<T> x) {
  using C = Coefficients<base, T>;
  using ufkit::math::fma;
  const Series<base, T> series(x.fraction);
  const T k = x.exponent;
  const T head = fma(k, C::log_of_two, series.lead * series.slope);
  // What `head` is short of the two exact products. The inner difference is exact too.
  const T lost = fma(series.lead, series.slope, fma(k, C::log_of_two, -head));
  return head + series.tail(base == Base::two ? lost : fma(k, C::log_of_two_low, lost));
}

/// Three operations fewer, and still within 1 ulp, but log(1 + f) is rounded before k log 2 is added.
template <Base base, class T>
UFKIT_FN T quick_log(Reduced<T> x) {
  using C = Coefficients<base, T>;
  using ufkit::math::fma;
  const Series<base, T> series(x.fraction);
  const T tail = series.tail(x.exponent * C::log_of_two_low);
  return fma(x.exponent, C::log_of_two, fma(series.lead, series.slope, tail));
}

}  // namespace logs
