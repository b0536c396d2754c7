#pragma once

#include <ufkit/sdk.hpp>

using ufkit::In;
using ufkit::Out;

struct Cross {  // (3),(3)->(3)
  template <class T>
  UFKIT_FN void operator()(In<T, 1> a, In<T, 1> b, Out<T, 1> c) const {
    for (int i = 0; i < 3; ++i) c[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
  }
};

struct Convolve {  // (m),(n)->(p)
  template <class Team, class T>
  UFKIT_FN void operator()(Team team, In<T, 1> x, In<T, 1> h, Out<T, 1> y) const {
    for (const auto i : team.range(y.size())) {
      T sum = 0;
      const auto end = ufkit::math::min(i + 1, h.size());
      for (auto j = ufkit::math::max(i + 1 - x.size(), 0L); j < end; ++j) sum += h[j] * x[i - j];
      y[i] = sum;
    }
  }
};

struct Normalize {  // (n)->(n),()
  template <class Team, class T, class Call>
  UFKIT_FN void operator()(Team team, In<T, 1> x, Out<T, 1> y, Out<T, 0> norm, Call call) const {
    const auto length = ufkit::math::sqrt(team.sum(x.size(), [&](auto i) { return x[i] * x[i]; }));
    if (length <= call.params.floor) call.fail(call.errors.too_short);
    for (const auto i : team.range(x.size())) y[i] = x[i] / length;
    team.once([&] { *norm = length; });
  }
};
