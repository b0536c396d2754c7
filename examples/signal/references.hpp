// For `ufkit check`. Each kernel is a template, so it can be run in higher precision as its own reference.
// Where a sum may cancel, `scale` gives the sum of its terms' magnitudes.
#pragma once

#include "signal.hpp"

struct CrossReference : Cross {
  template <class T>
  void scale(In<T, 1> a, In<T, 1> b, Out<T, 1> c) const {
    using ufkit::math::abs;
    for (int i = 0; i < 3; ++i)
      c[i] = abs(a[(i + 1) % 3] * b[(i + 2) % 3]) + abs(a[(i + 2) % 3] * b[(i + 1) % 3]);
  }
};

struct ConvolveReference : Convolve {
  template <class T>
  void scale(In<T, 1> x, In<T, 1> h, Out<T, 1> y) const {
    for (int i = 0; i < x.size(); ++i) {
      for (int j = 0; j < h.size(); ++j) y[i + j] += ufkit::math::abs(x[i] * h[j]);
    }
  }
};
