// Logarithms of float and double.
//
// With x = 2^k (1 + f), the result is k log 2 + log(1 + f). Each base has its own coefficients, since
// rescaling a natural logarithm would round twice. The terms are summed from the smallest up, and the two
// large ones enter as exact products inside an fma, so only the last two roundings count for much.
#pragma once

#include "coefficients.hpp"
#include "reduction.hpp"
#include "ufkit/sdk.hpp"

namespace logs {

/// a b + k log_of_two_low. Base 2 has no such term, and a compiler may not drop a product with zero.
template <Base base, class T>
UFKIT_FN T small_terms(T a, T b, T k) {
  if constexpr (base == Base::two) {
    return a * b;
  } else {
    return ufkit::math::fma(a, b, k * Coefficients<base, T>::log_of_two_low);
  }
}

template <Base base>
UFKIT_FN float log_reduced(Reduced<float> x) {
  using C = Coefficients<base, float>;
  using ufkit::math::fma;
  const float f = x.fraction;
  const float tail = small_terms<base>(f, C::log_excess(f), x.exponent);
  return fma(x.exponent, C::log_of_two, fma(f, C::scale, tail));
}

/// A polynomial in f would need over twenty terms. ln(1 + f) = 2 atanh(s), with s = f / (2 + f), needs eight.
template <Base base>
UFKIT_FN double log_reduced(Reduced<double> x) {
  using C = Coefficients<base, double>;
  using ufkit::math::fma;
  const double f = x.fraction;
  const double s = f / (2 + f);
  // Rounding s loses the remainder f - s (2 + f), which is worth about K (1 - s) times as much in the result.
  const double remainder = fma(-s, f, fma(-2.0, s, f));
  const double correction = small_terms<base>(remainder, fma(-s, C::scale, C::scale), x.exponent);
  const double tail = fma(s, C::atanh_excess(s * s), correction);
  return fma(x.exponent, C::log_of_two, fma(s, 2 * C::scale, tail));
}

/// y if x is positive or NaN, else the logarithm of x.
template <class T>
UFKIT_FN T unless_nonpositive(T x, T y) {
  const T unless_zero = x == 0 ? -ufkit::math::infinity<T>() : y;
  return x < 0 ? ufkit::math::nan<T>() : unless_zero;
}

/// y if x is positive and finite, else the logarithm of x.
template <class T>
UFKIT_FN T unless_special(T x, T y) {
  return unless_nonpositive(x, x < ufkit::math::infinity<T>() ? y : x);
}

template <Base base, class T>
UFKIT_FN T real_log(T x) {
  return unless_special(x, log_reduced<base>(reduce(x)));
}

}  // namespace logs
