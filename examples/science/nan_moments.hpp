// A reduction that a whole device can share, even when there is only one core.
#pragma once

#include "ufkit/sdk.hpp"

namespace science {

struct NanMoments {
  /// Of the valid values' distances from some centre.
  struct Sums {
    double count, distances, squares;

    friend UFKIT_FN Sums operator+(Sums a, Sums b) {
      return {a.count + b.count, a.distances + b.distances, a.squares + b.squares};
    }
  };

  template <class Team, class T>
  static UFKIT_FN Sums sums_about(double centre, Team team, ufkit::In<T, 1> x) {
    return team.sum(x.size(), [=](ufkit::int64_t i) {
      const bool valid = !ufkit::math::is_nan(x[i]);
      const double distance = valid ? x[i] - centre : 0;
      return Sums{valid ? 1.0 : 0.0, distance, distance * distance};
    });
  }

  template <class T>
  static UFKIT_FN double guess_centre(ufkit::In<T, 1> x) {
    for (int i = 0; i < 32 && i < x.size(); ++i) {
      if (ufkit::math::abs(x[i]) < ufkit::math::infinity<T>()) return x[i];
    }
    return 0;
  }

  template <class Team, class T>
  UFKIT_FN void operator()(Team team, ufkit::In<T, 1> x, ufkit::Out<ufkit::int64_t, 0> count,
                           ufkit::Out<double, 0> mean, ufkit::Out<double, 0> variance, auto call) const {
    // About a typical value one pass is enough. If the guess was ten deviations off, the variance would lose
    // digits to cancellation, so the pass is repeated about the mean. All members see the same sums.
    double centre = guess_centre(x);
    Sums sums = sums_about(centre, team, x);
    if (sums.distances * sums.distances > 0.99 * sums.count * sums.squares) {
      centre += sums.distances / sums.count;
      sums = sums_about(centre, team, x);
    }

    team.once([&] {
      const double offset = sums.distances / sums.count;
      const double freedom = sums.count - static_cast<double>(call.params.ddof);
      *count = static_cast<ufkit::int64_t>(sums.count);
      *mean = centre + offset;
      *variance =
          freedom > 0 ? (sums.squares - offset * sums.distances) / freedom : ufkit::math::nan<double>();
    });
  }
};

}  // namespace science
