// A moving-window scan, cut into runs that the members of a team take independently.
#pragma once

#include "ufkit/sdk.hpp"

namespace science {

struct RollingMean {
  /// Infinities are counted and kept out of the sum, from which they could never be removed.
  struct Window {
    double finite_sum = 0;
    /// The sum of the finite values' magnitudes, and the most that it has been.
    double magnitude = 0, peak = 0;
    int valid = 0, plus_infinities = 0, minus_infinities = 0;

    /// A sign of 1 adds the value, and -1 removes it.
    UFKIT_FN void update(double value, int sign) {
      const auto infinity = ufkit::math::infinity<double>();
      const double finite = ufkit::math::abs(value) < infinity ? value : 0;
      finite_sum += sign * finite;
      magnitude += sign * ufkit::math::abs(finite);
      peak = ufkit::math::max(peak, magnitude);
      valid += sign * !ufkit::math::is_nan(value);
      plus_infinities += sign * (value == infinity);
      minus_infinities += sign * (value == -infinity);
    }

    /// Whether values that have left were so large that the sum lost the others' digits, or overflowed.
    UFKIT_FN bool is_spoilt() const { return !(peak - 0x1p16 * magnitude <= 0); }

    UFKIT_FN double mean() const {
      double sum = finite_sum;
      if (plus_infinities > 0) sum += ufkit::math::infinity<double>();
      if (minus_infinities > 0) sum -= ufkit::math::infinity<double>();
      return sum / valid;
    }
  };

  template <class Team, class T>
  UFKIT_FN void operator()(Team team, ufkit::In<T, 1> x, ufkit::In<int, 0> window_size, ufkit::Out<T, 1> y,
                           auto call) const {
    namespace math = ufkit::math;
    using ufkit::int64_t;
    const int64_t n = x.size();
    const int64_t width = *window_size;
    if (width < 1) {
      call.fail(call.errors.empty_window);
      for (const auto i : team.range(n)) y[i] = math::nan<T>();
      return;
    }

    // Each run fills its own window first. The shortest keeps that work in proportion, however wide the
    // window, and the longest keeps rounding errors from lingering in the sum.
    const int64_t length = math::min(math::max(n / team.size(), width / 4) + 1, 32 * width);
    const int64_t min_count = math::max<int64_t>(call.params.min_count, 1);
    for (const auto run : team.range((n + length - 1) / length)) {
      const int64_t begin = run * length;
      const int64_t end = math::min(begin + length, n);
      Window window;
      for (int64_t i = begin; i < end; ++i) {
        if (i == begin || window.is_spoilt()) {
          window = {};
          for (int64_t j = math::max<int64_t>(i - width + 1, 0); j < i; ++j) window.update(x[j], 1);
        }
        window.update(x[i], 1);
        y[i] = window.valid >= min_count ? static_cast<T>(window.mean()) : math::nan<T>();
        if (i + 1 >= width) window.update(x[i + 1 - width], -1);
      }
    }
  }
};

}  // namespace science
