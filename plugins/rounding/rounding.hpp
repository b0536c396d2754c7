// Rounding to whole numbers. Every result is exact, in half types too, and a zero keeps its argument's sign.
#pragma once

#include "ufkit/sdk.hpp"

namespace rounding {

namespace math = ufkit::math;

enum class Towards : ufkit::uint8_t { below, above, zero, nearest };

template <Towards towards>
struct Round {
  template <class T>
  UFKIT_FN T operator()(T x) const {
    if constexpr (ufkit::is_complex<T>) {
      return {(*this)(x.re), (*this)(x.im)};
    } else if constexpr (!ufkit::is_one_of<T, float, double>) {
      return x;
    } else if constexpr (towards == Towards::below) {
      return math::floor(x);
    } else if constexpr (towards == Towards::above) {
      return math::ceil(x);
    } else if constexpr (towards == Towards::zero) {
      return math::trunc(x);
    } else {
      return math::rint(x);
    }
  }
};

using Floor = Round<Towards::below>;
using Ceil = Round<Towards::above>;
using Trunc = Round<Towards::zero>;
using Rint = Round<Towards::nearest>;

struct Modf {
  template <class T>
  UFKIT_FN ufkit::tuple<T, T> operator()(T x) const {
    const T whole = math::trunc(x);
    return {math::copysign(whole == x ? T{0} : x - whole, x), whole};
  }
};

}  // namespace rounding
