// fmod, remainder, floor_divide and divmod.
//
// While a real quotient is below 2^24 (2^53 for double), rounding it can only raise it to the next integer.
// One fma then gives the exact remainder, whose sign shows whether it did. Larger quotients, which are rare,
// take that step once for each 23 (52) of their bits.
#pragma once

#include "integer_division.hpp"

namespace arithmetic {

namespace math = ufkit::math;

/// Every integer up to twice this is a T.
template <class T>
inline constexpr auto radix = static_cast<T>(ufkit::uint64_t{1} << ufkit::FloatFormat<T>::fraction_bits);

/// For a >= 0 and b >= 0 with a quotient below 2 * radix.
template <class T>
UFKIT_FN T short_remainder(T a, T b) {
  const T rest = math::fma(-math::trunc(a / b), b, a);
  const T reduced = rest < 0 ? rest + b : rest;
  return a < b ? a : reduced;
}

/// Exact, with the sign of a.
template <class T>
UFKIT_FN T truncated_remainder(T a, T b) {
  const T divisor = math::abs(b);
  T rest = math::abs(a);
  if (rest > divisor * radix<T> && divisor > 0 && rest < math::infinity<T>()) {
    T multiple = divisor;
    while (rest > multiple * radix<T>) multiple *= radix<T>;
    while (multiple > divisor) {
      rest = short_remainder(rest, multiple);
      multiple *= 1 / radix<T>;
    }
  }
  return math::copysign(short_remainder(rest, divisor), a);
}

template <class T>
UFKIT_FN bool opposes(T rest, T b) {
  return rest * math::copysign(T{1}, b) < 0;
}

/// With the sign of b, and so rounded if a has the other sign.
template <class T>
UFKIT_FN T floored_remainder(T a, T b) {
  const T rest = truncated_remainder(a, b);
  return math::copysign(opposes(rest, b) ? rest + b : rest, b);
}

/// Exact wherever T holds every integer.
template <class T>
UFKIT_FN T floored_quotient(T a, T b) {
  const T guess = math::floor(a / b);
  const T rest = guess == 0 ? a : math::fma(-guess, b, a);
  const T quotient = opposes(rest, b) && math::abs(guess) <= 2 * radix<T> ? guess - 1 : guess;
  // An infinity leaves no remainder, and so has no whole quotient.
  return math::abs(a) == math::infinity<T>() && b != 0 ? math::nan<T>() : quotient;
}

struct Fmod {
  template <class T>
  UFKIT_FN T operator()(T a, T b) const {
    if constexpr (ufkit::is_integer<T>) {
      return truncating_division(a, b).remainder;
    } else {
      return truncated_remainder(a, b);
    }
  }
};

struct Remainder {
  template <class T>
  UFKIT_FN T operator()(T a, T b) const {
    if constexpr (ufkit::is_integer<T>) {
      return flooring_division(a, b).remainder;
    } else {
      return floored_remainder(a, b);
    }
  }
};

struct FloorDivide {
  template <class T>
  UFKIT_FN T operator()(T a, T b) const {
    if constexpr (ufkit::is_integer<T>) {
      return flooring_division(a, b).quotient;
    } else {
      return floored_quotient(a, b);
    }
  }
};

struct Divmod {
  template <class T>
  UFKIT_FN ufkit::tuple<T, T> operator()(T a, T b) const {
    return {FloorDivide{}(a, b), Remainder{}(a, b)};
  }
};

}  // namespace arithmetic
