// Logarithms of complex numbers: log |z| + i K arg z, with K = 1 / ln(base).
//
// 1. Order the parts' magnitudes as a >= b, and scale both by a power of two, so that squares stay in range.
// 2. Write a^2 + b^2 as 2^k (1 + f), keeping the rounding errors of the squares and of their sum: near the
//    unit circle, f is made of nothing else. Half the real logarithm of that is the real part.
// 3. Turn (a, b) back by an eighth of a turn if that brings it nearer the axis, take a short arctangent, and
//    add the eighths of a turn that this and step 1 took away.
#pragma once

#include "coefficients.hpp"
#include "real.hpp"
#include "reduction.hpp"
#include "ufkit/sdk.hpp"

namespace logs {

/// A value that takes two floating-point numbers to hold.
template <class T>
struct Exact {
  T rounded;
  T error;
};

template <class T>
UFKIT_FN Exact<T> exact_square(T x) {
  const T square = x * x;
  return {square, ufkit::math::fma(x, x, -square)};
}

/// `coarse` must be a multiple of the last place of `fine`, as it is when it is the larger.
template <class T>
UFKIT_FN Exact<T> exact_sum(T coarse, T fine) {
  const T sum = coarse + fine;
  return {sum, fine - (sum - coarse)};
}

/// The power of two that undoes the top three bits of a's exponent. It leaves a normal a at 1 or more, so
/// scaling b loses only bits that b / a can't hold either.
template <class T>
UFKIT_FN T balancing_scale(T a) {
  constexpr Bits<T> top_of_exponent = Bits<T>{7} << (8 * sizeof(T) - 4);
  return ufkit::bit_cast<T>((2 * one_bits<T>)^(ufkit::bit_cast<Bits<T>>(a) & top_of_exponent));
}

/// (a^2 + b^2) / scale^2, for a >= b.
template <class T>
UFKIT_FN Reduced<T> reduce_norm(T a, T b, T scale) {
  using ufkit::bit_cast;
  using ufkit::math::fma;
  const Exact<T> a2 = exact_square(a);
  const Exact<T> b2 = exact_square(b);
  const Exact<T> high = exact_sum(a2.rounded, b2.rounded);
  const Exact<T> low = exact_sum(a2.error, b2.error);

  const Bits<T> exponent = (bit_cast<Bits<T>>(high.rounded) - root_half_bits<T>)&~fraction_mask<T>;
  const T unit = bit_cast<T>(one_bits<T> - exponent);
  // Largest first: for as long as the terms cancel, each partial sum is exact.
  T f = fma(high.rounded, unit, T{-1});
  f = fma(high.error, unit, f);
  f = fma(low.rounded, unit, f);
  f = fma(low.error, unit, f);
  return {fma(T{2}, exponent_field(one_bits<T> - bit_cast<Bits<T>>(scale)), exponent_field(exponent)), f};
}

/// K (eighths pi / 4 + atan t), for |t| <= 1/2.
template <Base base, class T>
UFKIT_FN T scaled_angle(T eighths, T t) {
  using C = Coefficients<base, T>;
  using ufkit::math::fma;
  const T tail = fma(t, C::atan_excess(t * t), eighths * C::eighth_turn_low);
  return fma(eighths, C::eighth_turn, fma(t, C::scale, tail));
}

template <Base base, class T>
UFKIT_FN ufkit::complex<T> complex_log(ufkit::complex<T> z) {
  namespace math = ufkit::math;
  using Signed = typename ufkit::FloatFormat<T>::Signed;
  const T infinity = math::infinity<T>();

  // As integers NaNs are the largest, so `larger` is NaN if either part is.
  const T x = math::abs(z.re);
  const T y = math::abs(z.im);
  const bool steep = ufkit::bit_cast<Signed>(y) > ufkit::bit_cast<Signed>(x);
  const T larger = steep ? y : x;
  const T scale = balancing_scale(larger);
  const T a = larger * scale;
  const T b = (steep ? x : y) * scale;

  T re = T{0.5} * log_reduced<base>(reduce_norm(a, b, scale));
  re = a == 0 ? -infinity : re;
  re = a == infinity || b == infinity ? infinity : re;

  // Multiplying by 1 - i turns (a, b) into (a + b, b - a), and the difference is exact where it is used.
  const bool turned = b + b > a || b == infinity;
  const T slope = (turned ? b - a : b) / (turned ? a + b : a);
  const T t = a == 0 || a == infinity ? 0 : slope;
  // With w the angle of (a, b), |arg z| is |w + n pi / 4|. From the positive real axis, n is 0, -2, 2, -4.
  const T side = math::copysign(T{2}, z.re);
  const T n = steep ? -side : side - 2;
  return {re, math::copysign(scaled_angle<base>(turned ? n + 1 : n, t), z.im)};
}

}  // namespace logs
