// Logarithms of the 16-bit types. Float has 13 bits or more to spare, so one short polynomial is enough.
#pragma once

#include "coefficients.hpp"
#include "real.hpp"
#include "reduction.hpp"
#include "ufkit/sdk.hpp"

namespace logs {

template <Base base, class Half>
UFKIT_FN float short_log(Reduced<float> x) {
  return ufkit::math::fma(x.fraction, Coefficients<base, Half>::log_ratio(x.fraction),
                          x.exponent * Coefficients<base, float>::log_of_two);
}

template <Base base>
UFKIT_FN ufkit::half half_log(ufkit::half value) {
  const auto x = static_cast<float>(value);  // never subnormal as a float
  const float y = short_log<base, ufkit::half>(reduce_normal(x));
  // One instruction passes infinity and NaN through: a finite x adds far less than half can hold.
  return ufkit::half(unless_nonpositive(x, ufkit::math::fma(x, 0x1p-80F, y)));
}

template <Base base>
UFKIT_FN ufkit::bfloat16 half_log(ufkit::bfloat16 value) {
  const auto x = static_cast<float>(value);
  return ufkit::bfloat16(unless_special(x, short_log<base, ufkit::bfloat16>(reduce(x))));
}

}  // namespace logs
