// Small fixed cores: one thread takes each, and holds it in registers.
#pragma once

#include "ufkit/sdk.hpp"

namespace science {

struct QuatRotate {
  template <class T>
  UFKIT_FN void operator()(ufkit::In<T, 1> q, ufkit::In<T, 1> v, ufkit::Out<T, 1> rotated) const {
    const T w = q[0], x = q[1], y = q[2], z = q[3];
    const T scale = 2 / (w * w + x * x + y * y + z * z);

    // With u = (x, y, z): t = cross(u, v) + w v, and the result is v + scale cross(u, t).
    const T tx = y * v[2] - z * v[1] + w * v[0];
    const T ty = z * v[0] - x * v[2] + w * v[1];
    const T tz = x * v[1] - y * v[0] + w * v[2];
    rotated[0] = v[0] + scale * (y * tz - z * ty);
    rotated[1] = v[1] + scale * (z * tx - x * tz);
    rotated[2] = v[2] + scale * (x * ty - y * tx);
  }
};

}  // namespace science
