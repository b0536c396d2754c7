// The true values, for `ufkit check`, all from the C library's modf.
#pragma once

#ifdef UFKIT_REFERENCE

#include <cmath>
#include <type_traits>

#include "rounding.hpp"

namespace rounding::reference {

template <Towards towards>
struct Round {
  template <class T>
  T operator()(T x) const {
    if constexpr (ufkit::is_complex<T>) {
      return {(*this)(x.re), (*this)(x.im)};
    } else if constexpr (std::is_integral_v<T>) {
      return x;
    } else {
      T whole = 0;
      const T fraction = std::modf(x, &whole);
      return leaves_zero(whole, fraction) ? whole + std::copysign(T{1}, x) : whole;
    }
  }

 private:
  template <class T>
  static bool leaves_zero(T whole, T fraction) {
    if (towards == Towards::nearest)
      return std::abs(fraction) > 0.5 || (std::abs(fraction) == 0.5 && std::fmod(whole, 2) != 0);
    return towards == Towards::below ? fraction < 0 : towards == Towards::above && fraction > 0;
  }
};

using Floor = Round<Towards::below>;
using Ceil = Round<Towards::above>;
using Trunc = Round<Towards::zero>;
using Rint = Round<Towards::nearest>;

struct Modf {
  template <class T>
  auto operator()(T x) const {
    T whole = 0;
    const T fraction = std::modf(x, &whole);
    return ufkit::tuple{fraction, whole};
  }
};

}  // namespace rounding::reference

#endif
