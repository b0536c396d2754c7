// What a fused function uses in place of a branch or a conversion.
#pragma once

#include "ufkit/sdk.hpp"

namespace selection {

struct Where {
  template <class T>
  UFKIT_FN T operator()(bool condition, T a, T b) const {
    return condition ? a : b;
  }
  /// The vectoriser takes parts, but not whole structs.
  template <class T>
  UFKIT_FN ufkit::complex<T> operator()(bool condition, ufkit::complex<T> a, ufkit::complex<T> b) const {
    return {condition ? a.re : b.re, condition ? a.im : b.im};
  }
};

struct Clip {
  template <class T>
  UFKIT_FN T operator()(T x, T least, T most) const {
    const T raised = x < least || ufkit::math::is_nan(least) ? least : x;
    return most < raised || ufkit::math::is_nan(most) ? most : raised;
  }
};

struct Copy {
  template <class T>
  UFKIT_FN T operator()(T x) const {
    return x;
  }
};

#ifdef UFKIT_REFERENCE
struct ClipReference {
  template <class T>
  T operator()(T x, T least, T most) const {
    if (ufkit::math::is_nan(least)) return least;
    if (ufkit::math::is_nan(most)) return most;
    return ufkit::math::min(ufkit::math::max(x, least), most);
  }
};
#endif

}  // namespace selection
