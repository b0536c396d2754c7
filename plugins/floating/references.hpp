// The true values, for `ufkit check`.
#pragma once

#ifdef UFKIT_REFERENCE

#include <algorithm>
#include <cmath>
#include <limits>

#include "ufkit/sdk.hpp"

namespace floating::reference {

/// How many of the two parts of x, as a complex number, are of that class.
template <class T>
int parts_that_are(int kind, T x) {
  const auto z = ufkit::convert<ufkit::complex<long double>>(x);
  return int{std::fpclassify(z.re) == kind} + int{std::fpclassify(z.im) == kind};
}

template <int Kind>
struct HasPart {
  template <class T>
  bool operator()(T x) const {
    return parts_that_are(Kind, x) > 0;
  }
};

using IsNan = HasPart<FP_NAN>;
using IsInf = HasPart<FP_INFINITE>;

struct IsFinite {
  template <class T>
  bool operator()(T x) const {
    return !IsNan{}(x) && !IsInf{}(x);
  }
};

struct Signbit {
  template <class T>
  bool operator()(T x) const {
    return std::signbit(x);
  }
};

struct Copysign {
  template <class T>
  T operator()(T size, T sign) const {
    return std::copysign(size, sign);
  }
};

struct Frexp {
  template <class T>
  auto operator()(T x) const {
    int exponent = 0;
    const T mantissa = std::frexp(x, &exponent);
    return ufkit::tuple{mantissa, std::isfinite(x) ? exponent : 0};
  }
};

struct Ldexp {
  template <class T, class Integer>
  T operator()(T x, Integer exponent) const {
    return std::scalbln(x, std::clamp<long>(exponent, -100000, 100000));
  }
};

/// The numbers of the type Narrow, as a grid among those of a wider one.
template <class Narrow>
struct Grid {
  using Limits = std::numeric_limits<ufkit::Wide<Narrow>>;
  static constexpr bool is_float16 = ufkit::is_same<Narrow, ufkit::half>;
  static constexpr int digits = !ufkit::is_half<Narrow> ? Limits::digits : is_float16 ? 11 : 8;
  static constexpr int least_exponent = is_float16 ? -14 : Limits::min_exponent - 1;
  static constexpr int overflow_exponent = is_float16 ? 16 : Limits::max_exponent;

  template <class T>
  static T next(T x, T goal) {
    if (std::isnan(x) || std::isnan(goal)) return x + goal;
    if (x == goal) return goal;
    const T overflow = std::ldexp(T{1}, overflow_exponent);
    const T start = std::clamp(x, -overflow, overflow);
    // A step that is far smaller than the grid's lands in the binade that the real one crosses.
    const int binade = std::max(std::ilogb(std::nextafter(start, goal)), least_exponent);
    const T result = start + std::ldexp(T{goal > x ? 1.0 : -1.0}, binade - digits + 1);
    if (result == 0) return std::copysign(result, x);
    return std::abs(result) == overflow ? goal : result;
  }
};

struct Nextafter {
  template <class Narrow, class Same>
  struct For {
    template <class T>
    T operator()(T x, T goal) const {
      return Grid<Narrow>::next(x, goal);
    }
  };
};

struct Spacing {
  template <class Narrow>
  struct For {
    template <class T>
    T operator()(T x) const {
      return Grid<Narrow>::next(x, (x < 0 ? -1 : 1) * ufkit::math::infinity<T>()) - x;
    }
  };
};

}  // namespace floating::reference

#endif
