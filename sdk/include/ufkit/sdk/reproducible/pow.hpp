// x^y for float and double, as 2^(y log2 |x|).
//
// That exponent reaches 128 (1024 for double), and its absolute error is the result's relative error. So the
// logarithm carries about ten bits more than its type holds, in a second number.
#pragma once

#include "ufkit/sdk/detail/numerics/exp_series.hpp"
#include "ufkit/sdk/detail/numerics/log_reduction.hpp"
#include "ufkit/sdk/detail/numerics/power_coefficients.hpp"
#include "ufkit/sdk/platform_math.hpp"

namespace ufkit::sdk::detail {

template <class T>
UFKIT_FN Exact<T> extended_log2(LogArgument<T> x) {
  using C = PowerCoefficients<T>;
  using math::fma;
  const T f = x.fraction;
  const T inverse = 1 / (2 + f);
  const T s = f * inverse;
  const T s_low = fma(-s, f, fma(T{-2}, s, f)) * inverse;
  const Exact<T> z = exact_square(s);
  const Exact<T> inner = exact_fma(z.rounded, C::quintic(z.rounded), C::cubic);
  const Exact<T> outer = exact_fma(z.rounded, inner.rounded, C::slope);
  const T outer_low = fma(z.rounded, inner.error, fma(z.error, inner.rounded, outer.error + C::slope_low));
  const Exact<T> sum = exact_fma(s, outer.rounded, x.exponent);
  const T derivative = math::horner(z.rounded, C::slope, C::slope, C::slope);
  return {sum.rounded, fma(s_low, derivative, fma(s, outer_low, sum.error))};
}

/// x^y for an x that is not negative, with C99's special values.
template <class T>
UFKIT_FN T magnitude_pow(T x, T y) {
  const Exact<T> log = extended_log2(reduce_for_log(x));
  const Exact<T> product = exact_product(y, log.rounded);
  const ExpArgument<Base::two, T> argument(product.rounded, math::fma(y, log.error, product.error));
  const T ordinary = argument.scaled(argument.accurate_power());

  // Those steps wait on one another, so everything else is worked out beside them.
  const T infinity = math::infinity<T>();
  const T growth = (x - 1) * y;
  const T limit = growth < 0 ? T{0} : growth * infinity;
  // x^0 and 1^y are 1 even when the other is infinite or NaN.
  const T special = (y == 0) | (x == 1) ? T{1} : limit;
  constexpr T reach = exp_reach<Base::two, T>(exponent_span<T>);
  return (math::abs(product.rounded) < reach) & (x != 0) & (x < infinity) ? ordinary : special;
}

}  // namespace ufkit::sdk::detail

namespace ufkit::reproducible {

/// Within 1.5 ulp. Squares and square roots are correctly rounded.
template <class T>
UFKIT_FN T pow(T x, T y) {
  const T size = math::abs(x);
  const T general = sdk::detail::magnitude_pow(size, y);
  const T unless_square = y == T{0.5} ? math::sqrt(size) : general;
  const T magnitude = y == 2 ? x * x : unless_square;

  // How far y is from an even number: 1 if it is odd, and NaN if it is infinite.
  const T oddness = math::abs(math::fma(math::rint(y * T{0.5}), T{-2}, y));
  const T power = oddness == 1 ? math::copysign(magnitude, x) : magnitude;
  const bool is_whole = math::rint(y) == y;
  return (x < 0) & (size < math::infinity<T>()) & !is_whole ? math::nan<T>() : power;
}

}  // namespace ufkit::reproducible
