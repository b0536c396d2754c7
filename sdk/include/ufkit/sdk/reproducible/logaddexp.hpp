// log(b^x + b^y) for float and double, as max + log(1 + b^(min - max)).
#pragma once

#include "ufkit/sdk/detail/numerics/exp_series.hpp"
#include "ufkit/sdk/detail/numerics/log_series.hpp"

namespace ufkit::sdk::detail {

template <Base base, class T>
UFKIT_FN T log_of_sum(T x, T y) {
  const bool is_first = (x > y) | math::is_nan(x);
  const T greater = is_first ? x : y;
  // The gap's rounding error matters only when the lesser is also the larger in size, and is exact then.
  const Exact<T> gap = exact_sum(is_first ? y : x, -greater);
  const ExpArgument<base, T> argument(gap.rounded, gap.error);
  const T sum = greater + log_of_one_plus<base>(argument.scaled(argument.accurate_power()));
  return gap.rounded > -exp_reach<base, T>(exponent_span<T>) ? sum : greater + 0;
}

}  // namespace ufkit::sdk::detail

namespace ufkit::reproducible {

/// log(exp(x) + exp(y)). Within 2.5 ulp of the largest of the result and the two terms above.
template <class T>
UFKIT_FN T logaddexp(T x, T y) {
  return sdk::detail::log_of_sum<sdk::detail::Base::e>(x, y);
}

/// The same in base 2.
template <class T>
UFKIT_FN T logaddexp2(T x, T y) {
  return sdk::detail::log_of_sum<sdk::detail::Base::two>(x, y);
}

}  // namespace ufkit::reproducible
