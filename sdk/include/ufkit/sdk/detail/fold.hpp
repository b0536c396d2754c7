// A loop "TT->T" as a function of two values, for the reduce and scan entry points.
#pragma once

#include "ufkit/sdk/detail/loop.hpp"

namespace ufkit::sdk::detail {

template <class Inputs, class Outputs>
struct FoldedType {
  using Type = void;
};
template <class T>
struct FoldedType<Operands<Operand<0, T>, Operand<1, T>>, Operands<Operand<2, T>>> {
  using Type = T;
};

template <class L>
using Folded = typename FoldedType<typename L::Inputs, typename L::Outputs>::Type;

template <class L>
inline constexpr bool can_fold = !is_same<Folded<L>, void>;

template <class L>
struct Combine {
  using T = Folded<L>;

  typename L::Spec::Params params;
  /// The first code signalled, or zero.
  int failure = 0;

  UFKIT_FN T operator()(T a, T b) {
    T result{};
    [[maybe_unused]] const int code = L::apply(
        params, [&]<int I>(Operand<I, T>) { return I == 0 ? a : b; },
        [&](Operand<2, T>, T value) { result = value; });
    if constexpr (L::can_fail) failure = failure != 0 ? failure : code;
    return result;
  }
};

}  // namespace ufkit::sdk::detail
