// The three functions under test, and ways to compare their results.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <ios>
#include <limits>
#include <numbers>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "ufkit/sdk.hpp"
#include "ufkit/ufkit.hpp"

namespace ufkit::test {

struct Logarithm {
  std::string_view name;
  /// 1 / ln(base)
  long double scale;

  template <Element T>
  std::vector<T> operator()(const std::vector<T>& inputs, const Queue& queue) const {
    return ufunc(name)(asarray(inputs, queue)).template to_vector<T>();
  }

  /// The bound that the table declares.
  template <Element T>
  double max_ulp() const {
    return ufunc(name).max_ulp(dtype_of<T>).value();
  }
};

inline constexpr Logarithm base_e{"log", 1};
inline constexpr Logarithm base_two{"log2", std::numbers::log2e_v<long double>};
inline constexpr Logarithm base_ten{"log10", std::numbers::log10e_v<long double>};
inline constexpr std::array logarithms{base_e, base_two, base_ten};

/// The bits in a significand, and the exponents of the least and greatest normal binades.
struct Precision {
  int digits;
  int min_exponent;
  int max_exponent;

  constexpr int min_subnormal_exponent() const { return min_exponent - digits + 1; }
};

template <class T>
inline constexpr Precision precision_of{std::numeric_limits<T>::digits,
                                        std::numeric_limits<T>::min_exponent - 1,
                                        std::numeric_limits<T>::max_exponent - 1};
template <>
inline constexpr Precision precision_of<half>{11, -14, 15};
template <>
inline constexpr Precision precision_of<bfloat16>{8, -126, 127};

/// The distance in units of T's spacing at the exact value, which stops shrinking among the subnormals.
/// A NaN result is infinitely far off.
template <class T, class Wide>
double ulp_error(T result, Wide exact) {
  constexpr Precision precision = precision_of<T>;
  const int exponent = std::max(std::ilogb(exact), precision.min_exponent);
  const Wide error = std::ldexp(std::abs(convert<double>(result) - exact), precision.digits - 1 - exponent);
  return std::isnan(error) ? std::numeric_limits<double>::infinity() : static_cast<double>(error);
}

/// The exact value, in hexadecimal.
template <class T>
std::string exact_text(T value) {
  if constexpr (is_complex<T>) {
    return "(" + exact_text(value.re) + ", " + exact_text(value.im) + ")";
  } else {
    std::ostringstream text;
    text << std::hexfloat << convert<double>(value);
    return text.str();
  }
}

/// Unlike ==, this tells the zeros apart and takes any NaN for any other.
template <class T>
bool identical(T a, T b) {
  if constexpr (is_complex<T>) {
    return identical(a.re, b.re) && identical(a.im, b.im);
  } else {
    const auto x = convert<double>(a);
    const auto y = convert<double>(b);
    return (x == y && std::signbit(x) == std::signbit(y)) || (std::isnan(x) && std::isnan(y));
  }
}

}  // namespace ufkit::test
