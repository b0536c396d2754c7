// The slow and obvious forms, for `ufkit check`. A reference's outputs start as zero.
#pragma once

#include "ufkit/sdk.hpp"

namespace science {

struct NanMomentsReference {
  template <class T>
  void operator()(ufkit::In<T, 1> x, ufkit::Out<ufkit::int64_t, 0> count, ufkit::Out<T, 0> mean,
                  ufkit::Out<T, 0> variance, auto call) const {
    T sum = 0;
    each_valid(x, [&](T value) { sum += value, ++*count; });
    *mean = sum / *count;
    T squares = 0;
    each_valid(x, [&](T value) { squares += (value - *mean) * (value - *mean); });
    *variance = *count > call.params.ddof ? squares / (*count - call.params.ddof) : ufkit::math::nan<T>();
  }

  /// The largest value, and its square.
  template <class T>
  void scale(ufkit::In<T, 1> x, ufkit::Out<ufkit::int64_t, 0> /*count*/, ufkit::Out<T, 0> mean,
             ufkit::Out<T, 0> variance) const {
    each_valid(x, [&](T value) { *mean = ufkit::math::max(*mean, ufkit::math::abs(value)); });
    *variance = *mean * *mean;
  }

  template <class T, class Visit>
  static void each_valid(ufkit::In<T, 1> x, Visit visit) {
    for (int i = 0; i < x.size(); ++i) {
      if (!ufkit::math::is_nan(x[i])) visit(x[i]);
    }
  }
};

struct RollingMeanReference {
  template <class T>
  void operator()(ufkit::In<T, 1> x, ufkit::In<int, 0> width, ufkit::Out<T, 1> y, auto call) const {
    if (*width < 1) return call.fail(call.errors.empty_window);
    for (int i = 0; i < x.size(); ++i) {
      T sum = 0;
      int count = 0;
      for (int j = ufkit::math::max(i - *width + 1, 0); j <= i; ++j) {
        if (!ufkit::math::is_nan(x[j])) sum += x[j], ++count;
      }
      y[i] = count >= call.params.min_count ? sum / count : ufkit::math::nan<T>();
    }
  }
};

struct FirDecimateReference {
  template <class Sample, class Tap>
  void operator()(ufkit::In<Sample, 1> x, ufkit::In<Tap, 1> taps, ufkit::Out<Sample, 1> y, auto call) const {
    each_term(x, taps, call.params.step, [&](auto i, Sample term) { y[i] += term; });
  }

  template <class Sample, class Tap>
  void scale(ufkit::In<Sample, 1> x, ufkit::In<Tap, 1> taps, ufkit::Out<Sample, 1> y, auto call) const {
    each_term(x, taps, call.params.step, [&](auto i, Sample term) {
      if constexpr (ufkit::is_complex<Sample>) {
        y[i] += {ufkit::math::abs(term.re), ufkit::math::abs(term.im)};
      } else {
        y[i] += ufkit::math::abs(term);
      }
    });
  }

  template <class Sample, class Tap, class Visit>
  static void each_term(ufkit::In<Sample, 1> x, ufkit::In<Tap, 1> taps, ufkit::int64_t step, Visit visit) {
    for (int i = 0; i < x.size(); ++i) {
      for (int j = 0; j < taps.size(); ++j) {
        if ((i + j) % step == 0) visit((i + j) / step, x[i] * taps[j]);
      }
    }
  }
};

}  // namespace science
