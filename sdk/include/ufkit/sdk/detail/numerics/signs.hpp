// Changing a sign with no comparison, so that zeros and NaNs count by their sign bits too.
#pragma once

#include "ufkit/sdk/detail/numerics/float_bits.hpp"

namespace ufkit::sdk::detail {

/// -value if the top bit of `word` is set.
template <class T>
UFKIT_FN T negated_by_top_bit(T value, Bits<T> word) {
  return bit_cast<T>(bit_cast<Bits<T>>(value) ^ (word & ~(~Bits<T>{0} >> 1)));
}

template <class T>
UFKIT_FN T times_sign_of(T value, T x) {
  return negated_by_top_bit(value, bit_cast<Bits<T>>(x));
}

}  // namespace ufkit::sdk::detail
