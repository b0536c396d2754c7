#include <ufkit/sdk.hpp>

struct Softsign {
  template <class T>
  UFKIT_FN T operator()(T x) const {
    return x / (1 + ufkit::math::abs(x));
  }
};
