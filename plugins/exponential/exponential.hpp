// Exponentials, and the logarithms that undo sums. docs/exponential.md has the guarantees.
#pragma once

#include "ufkit/sdk.hpp"
#include "ufkit/sdk/reproducible.hpp"

#ifdef UFKIT_REFERENCE
#include "references.hpp"
#endif

namespace exponential {

struct Exp {
  template <class T>
  UFKIT_FN T operator()(T x) const {
    return ufkit::reproducible::exp(x);
  }
};

struct Exp2 {
  template <class T>
  UFKIT_FN T operator()(T x) const {
    return ufkit::reproducible::exp2(x);
  }
};

struct Expm1 {
  template <class T>
  UFKIT_FN T operator()(T x) const {
    return ufkit::reproducible::expm1(x);
  }
};

struct Log1p {
  template <class T>
  UFKIT_FN T operator()(T x) const {
    return ufkit::reproducible::log1p(x);
  }
};

struct LogAddExp {
  template <class T>
  UFKIT_FN T operator()(T x, T y) const {
    return ufkit::reproducible::logaddexp(x, y);
  }
};

struct LogAddExp2 {
  template <class T>
  UFKIT_FN T operator()(T x, T y) const {
    return ufkit::reproducible::logaddexp2(x, y);
  }
};

}  // namespace exponential
