// A row reduction with scratch, and an output whose size the caller chooses.
#pragma once

#include "ufkit/sdk.hpp"

namespace science {

struct QuantileGrid {
  template <class T>
  static UFKIT_FN T interpolate(ufkit::Out<T, 1> sorted, double position) {
    const auto below = static_cast<ufkit::int64_t>(position);
    const double fraction = position - static_cast<double>(below);
    if (fraction == 0 || sorted[below] == sorted[below + 1]) return sorted[below];
    // Unlike a + t (b - a), this neither overflows nor turns one infinite neighbour into NaN.
    return static_cast<T>((1 - fraction) * sorted[below] + fraction * sorted[below + 1]);
  }

  template <class Team, class T>
  UFKIT_FN void operator()(Team team, ufkit::In<T, 1> x, ufkit::Out<T, 1> quantiles, auto call) const {
    ufkit::int64_t valid = 0;
    for (const auto i : team.range(x.size())) {
      call.scratch[i] = x[i];
      valid += !ufkit::math::is_nan(x[i]);
    }
    valid = team.reduce(valid, [](auto a, auto b) { return a + b; });
    team.sort(call.scratch);  // NaN goes last

    for (const auto j : team.range(quantiles.size())) {
      const double position = (j + 0.5) * (valid - 1) / quantiles.size();
      quantiles[j] = valid > 0 ? interpolate(call.scratch, position) : ufkit::math::nan<T>();
    }
  }
};

}  // namespace science
