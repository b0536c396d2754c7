// Every name here is also in castor.hpp, with another meaning.
#pragma once

#include "ufkit/sdk.hpp"

/// Such a static is what the loader would share between libraries, if they exported it.
[[gnu::noinline]] inline float& factor() {
  static float value = 3;
  return value;
}

struct Twin {
  template <class T>
  UFKIT_FN T operator()(T x) const {
#ifdef __CUDA_ARCH__
    return 3 * x + 200;
#else
    return factor() * x + 200;
#endif
  }
};
