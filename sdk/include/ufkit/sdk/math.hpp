// Exactly rounded operations. With + - * / they give the same bits on every CPU path and GPU.
#pragma once

#include "ufkit/sdk/bits.hpp"

#if defined(__CUDA_ARCH__)
#define UFKIT_DETAIL_MATH(name) ::name
#else
#define UFKIT_DETAIL_MATH(name) __builtin_##name
#endif

namespace ufkit::math {

/// a * b + c, rounded once. Plugins are built with contraction off, so this is the only way to fuse.
UFKIT_FN float fma(float a, float b, float c) { return UFKIT_DETAIL_MATH(fmaf)(a, b, c); }
UFKIT_FN double fma(double a, double b, double c) { return UFKIT_DETAIL_MATH(fma)(a, b, c); }

UFKIT_FN float abs(float x) { return UFKIT_DETAIL_MATH(fabsf)(x); }
UFKIT_FN double abs(double x) { return UFKIT_DETAIL_MATH(fabs)(x); }

UFKIT_FN float sqrt(float x) { return UFKIT_DETAIL_MATH(sqrtf)(x); }
UFKIT_FN double sqrt(double x) { return UFKIT_DETAIL_MATH(sqrt)(x); }

UFKIT_FN float copysign(float magnitude, float sign) { return UFKIT_DETAIL_MATH(copysignf)(magnitude, sign); }
UFKIT_FN double copysign(double magnitude, double sign) {
  return UFKIT_DETAIL_MATH(copysign)(magnitude, sign);
}

template <class T>
UFKIT_FN T infinity() {
  return bit_cast<T>(typename FloatFormat<T>::Unsigned{FloatFormat<T>::infinity_bits});
}

template <class T>
UFKIT_FN T nan() {
  return bit_cast<T>(typename FloatFormat<T>::Unsigned{FloatFormat<T>::nan_bits});
}

template <class T>
UFKIT_FN bool is_nan(T x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

/// The first argument if they are unordered.
template <class T>
UFKIT_FN T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
UFKIT_FN T max(T a, T b) {
  return a < b ? b : a;
}

/// The polynomial with these coefficients, highest power first, at x.
template <class T, class... Rest>
UFKIT_FN T horner(T x, T highest, Rest... lower) {
  T sum = highest;
  ((sum = fma(sum, x, static_cast<T>(lower))), ...);
  return sum;
}

}  // namespace ufkit::math
