// The platform's functions, in a wider type than the loop's.
#pragma once

#include "ufkit/sdk.hpp"

namespace trigonometric {

struct SinReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::sin(x);
  }
};

struct CosReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::cos(x);
  }
};

struct TanReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::tan(x);
  }
};

struct AsinReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::asin(x);
  }
};

struct AcosReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::acos(x);
  }
};

struct AtanReference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::atan(x);
  }
};

struct Atan2Reference {
  template <class T>
  T operator()(T y, T x) const {
    return ufkit::math::atan2(y, x);
  }
};

struct HypotReference {
  template <class T>
  T operator()(T x, T y) const {
    return ufkit::math::hypot(x, y);
  }
};

struct RadiansReference {
  template <class T>
  T operator()(T degrees) const {
    return degrees * ufkit::math::acos(T{-1}) / 180;
  }
};

struct DegreesReference {
  template <class T>
  T operator()(T radians) const {
    return radians * 180 / ufkit::math::acos(T{-1});
  }
};

}  // namespace trigonometric
