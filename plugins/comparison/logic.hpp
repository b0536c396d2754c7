// Logic on numbers, of which every one but zero is true, NaN included.
#pragma once

#include "ufkit/sdk.hpp"

namespace comparison {

struct LogicalNot {
  template <class T>
  UFKIT_FN bool operator()(T x) const {
    return !ufkit::convert<bool>(x);
  }
};

struct LogicalAnd {
  template <class T>
  UFKIT_FN bool operator()(T a, T b) const {
    return ufkit::convert<bool>(a) && ufkit::convert<bool>(b);
  }
};

struct LogicalOr {
  template <class T>
  UFKIT_FN bool operator()(T a, T b) const {
    return ufkit::convert<bool>(a) || ufkit::convert<bool>(b);
  }
};

struct LogicalXor {
  template <class T>
  UFKIT_FN bool operator()(T a, T b) const {
    return ufkit::convert<bool>(a) != ufkit::convert<bool>(b);
  }
};

}  // namespace comparison
