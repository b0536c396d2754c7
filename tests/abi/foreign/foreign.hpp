// A plugin that no_image.cpp makes look as if built for another GPU.
#pragma once

#include "ufkit/sdk.hpp"

struct Same {
  UFKIT_FN float operator()(float x) const { return x; }
};

struct First {
  UFKIT_FN void operator()(ufkit::In<float, 1> x, ufkit::Out<float, 0> y) const { *y = x[0]; }
};
