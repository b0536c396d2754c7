// A plan's parameters, as a body takes them.
#pragma once

#include "ufkit/abi.h"
#include "ufkit/sdk/detail/loop.hpp"

namespace ufkit::sdk::detail {

template <class Spec>
UFKIT_FN auto read_params(const ufkit_param* given) {
  static_assert(sizeof(Params) == UFKIT_MAX_PARAMS * sizeof(ufkit_param));
  Params values{};
  if constexpr (Spec::param_count > 0) __builtin_memcpy(&values, given, Spec::param_count * sizeof(Param));
  return Spec::read(values);
}

}  // namespace ufkit::sdk::detail
