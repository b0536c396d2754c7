// Logarithms of float and double, and their special values.
#pragma once

#include "reduction.hpp"
#include "series.hpp"
#include "ufkit/sdk.hpp"

namespace logs {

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
  return unless_special(x, accurate_log<base>(reduce(x)));
}

}  // namespace logs
