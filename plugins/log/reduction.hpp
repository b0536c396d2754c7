// Writing a positive number as 2^k (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
//
// That range keeps |log(1 + f)| no larger than the whole logarithm, so adding k log 2 never cancels.
#pragma once

#include "ufkit/sdk.hpp"

namespace logs {

template <class T>
using Bits = typename ufkit::FloatFormat<T>::Unsigned;

template <class T>
inline constexpr int fraction_bits = ufkit::FloatFormat<T>::fraction_bits;

template <class T>
inline constexpr Bits<T> fraction_mask = (Bits<T>{1} << fraction_bits<T>)-1;

template <class T>
inline constexpr Bits<T> one_bits = Bits<T>{ufkit::FloatFormat<T>::exponent_bias} << fraction_bits<T>;

/// sqrt(1/2). The double's low word is zero, so that a GPU subtracts it in one 32-bit instruction.
template <class T>
inline constexpr Bits<T> root_half_bits =
    static_cast<Bits<T>>(sizeof(T) == 4 ? 0x3f3504f3 : 0x3fe6a09e00000000);

/// The signed integer that the sign and exponent fields of a word spell.
UFKIT_FN float exponent_field(ufkit::uint32_t word) {
  return static_cast<float>(static_cast<ufkit::int32_t>(word) >> fraction_bits<float>);
}

/// AVX2 can neither shift 64-bit integers arithmetically nor convert them, so the field is made positive
/// and planted in the last bits of 2^52.
UFKIT_FN double exponent_field(ufkit::uint64_t word) {
  constexpr double planted_zero = 0x1p52 + 2048;
  const ufkit::uint64_t field = word >> fraction_bits<double>;
  const ufkit::uint64_t planted = field ^ ufkit::bit_cast<ufkit::uint64_t>(planted_zero);
  return ufkit::bit_cast<double>(planted) - planted_zero;
}

template <class T>
struct Reduced {
  T exponent;  ///< k
  T fraction;  ///< f
};

/// For a normal x, exactly. `shift`, which is placed in the exponent field, is taken off k. Any other x
/// gives finite values that mean nothing.
template <class T>
UFKIT_FN Reduced<T> reduce_normal(T x, Bits<T> shift = 0) {
  const Bits<T> offset = ufkit::bit_cast<Bits<T>>(x) - (root_half_bits<T> + shift);
  return {exponent_field(offset), ufkit::bit_cast<T>((offset & fraction_mask<T>)+root_half_bits<T>) - 1};
}

/// The same for a normal or subnormal x.
template <class T>
UFKIT_FN Reduced<T> reduce(T x) {
  constexpr auto boost = static_cast<T>(Bits<T>{1} << fraction_bits<T>);
  constexpr Bits<T> shift = Bits<T>{fraction_bits<T>} << fraction_bits<T>;
  const bool subnormal = x < ufkit::FloatFormat<T>::min_normal;
  return reduce_normal(subnormal ? x * boost : x, subnormal ? shift : 0);
}

}  // namespace logs
