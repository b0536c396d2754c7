// maximum, minimum, fmax and fmin. A real -0 is less than +0, so the order of the arguments never matters.
#pragma once

#include "order.hpp"

namespace comparison {

template <bool Largest, bool IgnoresNan>
struct Extreme {
  template <class T>
  UFKIT_FN T operator()(T a, T b) const {
    if constexpr (ufkit::is_one_of<T, float, double>) {
      using Word = typename ufkit::FloatFormat<T>::Unsigned;
      const auto a_bits = ufkit::bit_cast<Word>(a);
      const auto b_bits = ufkit::bit_cast<Word>(b);
      // Equal numbers differ at most in the sign of zero.
      const auto of_equals = ufkit::bit_cast<T>(Largest ? a_bits & b_bits : a_bits | b_bits);
      const T of_others = prefers_first(a, b) ? a : b;
      return a == b ? of_equals : of_others;
    } else if constexpr (ufkit::is_same<T, bool>) {
      return Largest ? a || b : a && b;
    } else {
      return Largest ? ufkit::math::max(a, b) : ufkit::math::min(a, b);
    }
  }

  template <class T>
  UFKIT_FN complex<T> operator()(complex<T> a, complex<T> b) const {
    const bool first = prefers_first(a, b);
    return {first ? a.re : b.re, first ? a.im : b.im};
  }

 private:
  template <class T>
  static UFKIT_FN bool prefers_first(T a, T b) {
    const bool by_order = Largest ? LessEqual{}(b, a) : LessEqual{}(a, b);
    const bool by_nan = IgnoresNan ? is_nan(b) : is_nan(a);
    return by_order || by_nan;
  }
};

using Maximum = Extreme<true, false>;
using Minimum = Extreme<false, false>;
using Fmax = Extreme<true, true>;
using Fmin = Extreme<false, true>;

}  // namespace comparison
