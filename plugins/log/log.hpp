// log, log2 and log10. docs/log.md has the guarantees and the worst errors found.
//
// Everything is built from IEEE arithmetic, fma and integer operations, with selects in place of branches.
// So the CPU loops vectorise, and every device gives the same bits.
#pragma once

#include "complex.hpp"
#include "half.hpp"
#include "real.hpp"
#include "ufkit/sdk.hpp"

namespace logs {

template <Base base>
struct Logarithm {
  UFKIT_FN ufkit::half operator()(ufkit::half x) const { return half_log<base>(x); }
  UFKIT_FN ufkit::bfloat16 operator()(ufkit::bfloat16 x) const { return half_log<base>(x); }
  UFKIT_FN float operator()(float x) const { return real_log<base>(x); }
  UFKIT_FN double operator()(double x) const { return real_log<base>(x); }

  template <class T>
  UFKIT_FN ufkit::complex<T> operator()(ufkit::complex<T> z) const {
    return complex_log<base>(z);
  }
};

using Log = Logarithm<Base::e>;
using Log2 = Logarithm<Base::two>;
using Log10 = Logarithm<Base::ten>;

template <Base base>
struct Reference {
  template <class T>
  T operator()(T x) const {
    return ufkit::math::log(x) / log_of_base<T>();
  }

  template <class T>
  ufkit::complex<T> operator()(ufkit::complex<T> z) const {
    return ufkit::math::log(z) / log_of_base<T>();
  }

 private:
  template <class T>
  static T log_of_base() {
    return base == Base::e ? T{1} : ufkit::math::log(T{base == Base::two ? 2 : 10});
  }
};

using LogReference = Reference<Base::e>;
using Log2Reference = Reference<Base::two>;
using Log10Reference = Reference<Base::ten>;

}  // namespace logs
