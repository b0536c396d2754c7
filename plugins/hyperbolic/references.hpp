// The platform's functions, in a wider type than the loop's.
#pragma once

#include "ufkit/sdk.hpp"

namespace hyperbolic {

struct SinhReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::sinh(x);
  }
};

struct CoshReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::cosh(x);
  }
};

struct TanhReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::tanh(x);
  }
};

struct AsinhReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::asinh(x);
  }
};

struct AcoshReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::acosh(x);
  }
};

struct AtanhReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::atanh(x);
  }
};

}  // namespace hyperbolic
