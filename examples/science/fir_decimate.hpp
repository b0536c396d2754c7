// A filter whose output size the table computes from the inputs' sizes and a parameter.
#pragma once

#include "ufkit/sdk.hpp"

namespace science {

struct FirDecimate {
  template <class Team, class Sample, class Tap>
  UFKIT_FN void operator()(Team team, ufkit::In<Sample, 1> x, ufkit::In<Tap, 1> taps, ufkit::Out<Sample, 1> y,
                           auto call) const {
    using ufkit::int64_t;
    for (const auto i : team.range(y.size())) {
      // The taps cover the samples from `first` up to `end`, and zeros elsewhere.
      const int64_t newest = i * call.params.step;
      const int64_t first = ufkit::math::max<int64_t>(newest - taps.size() + 1, 0);
      const int64_t end = ufkit::math::min(newest + 1, x.size());
      y[i] = ufkit::sum(end - first, [=](int64_t j) { return x[first + j] * taps[newest - first - j]; });
    }
  }
};

}  // namespace science
