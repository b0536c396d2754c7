// Every name here is also in pollux.hpp, with another meaning.
#pragma once

#include "ufkit/sdk.hpp"

/// Such a static is what the loader would share between libraries, if they exported it.
[[gnu::noinline]] inline float& factor() {
  static float value = 2;
  return value;
}

struct Twin {
  template <class T>
  UFKIT_FN T operator()(T x) const {
#ifdef __CUDA_ARCH__
    return 2 * x + 100;
#else
    return factor() * x + 100;
#endif
  }
};
