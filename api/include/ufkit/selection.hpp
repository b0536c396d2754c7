// where, clip and astype, for arrays and for the values that `fuse` traces.
#pragma once

#include "ufkit/ufunc.hpp"

namespace ufkit {

/// `a` where the bool `condition` is true, and `b` elsewhere.
template <class Condition, class A, class B>
auto where(const Condition& condition, const A& a, const B& b) {
  static const Ufunc bound = ufunc("selection.where");
  return bound(condition, a, b);
}

template <class X, class Least, class Most>
auto clip(const X& x, const Least& least, const Most& most) {
  static const Ufunc bound = ufunc("selection.clip");
  return bound(x, least, most);
}

inline Array astype(const Array& x, DType dtype) { return x.astype(dtype); }

inline Traced astype(const Traced& x, DType dtype) {
  static const Ufunc bound = ufunc("selection.copy");
  return bound(x, {.dtype = dtype, .casting = Casting::unsafe});
}

}  // namespace ufkit
