// Seeded inputs: bit patterns, which give every binade its share, and the regions where logarithms go wrong.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <utility>
#include <vector>

#include "log/logarithms.hpp"

namespace ufkit::test {

/// It uses the engine's bits directly, since the standard's distributions differ between libraries.
template <class T>
class Sampler {
 public:
  bool coin() { return (engine_() & 1) != 0; }

  /// Both ends are included.
  int integer(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }

  T uniform(double low, double high) {
    return static_cast<T>(low + (high - low) * std::ldexp(static_cast<double>(engine_() >> 11), -53));
  }

  /// A positive value whose exponent is in that range.
  T in_binades(int low, int high) {
    const T significand = bit_cast<T>(bit_cast<Bits>(T{1}) | (bits() >> (8 * sizeof(T) - fraction_bits)));
    return std::ldexp(significand, integer(low, high));
  }

  /// Any bits at all: negative, infinite and NaN too.
  T pattern() { return bit_cast<T>(bits()); }

  T positive_pattern() {
    return bit_cast<T>(static_cast<Bits>(1 + bits() % (FloatFormat<T>::infinity_bits - 1)));
  }

  /// One of the few values around a positive normal x.
  T beside(T x) { return bit_cast<T>(static_cast<Bits>(bit_cast<Bits>(x) + integer(-3, 3))); }

 private:
  using Bits = typename FloatFormat<T>::Unsigned;
  static constexpr int fraction_bits = FloatFormat<T>::fraction_bits;

  Bits bits() { return static_cast<Bits>(engine_()); }

  std::mt19937_64 engine_{1614};
};

template <class Half>
std::vector<Half> every_value() {
  std::vector<Half> values;
  for (std::uint32_t bits = 0; bits <= 0xffff; ++bits) values.push_back(Half::from_bits(bits));
  return values;
}

/// Positive and finite.
template <class T>
std::vector<T> real_samples() {
  using Limits = std::numeric_limits<T>;
  constexpr Precision precision = precision_of<T>;
  Sampler<T> random;
  std::vector<T> values{Limits::denorm_min(), std::nextafter(Limits::min(), T{0}), Limits::min(),
                        Limits::max()};
  for (int round = 0; round < 6000; ++round) {
    values.push_back(random.positive_pattern());
    values.push_back(random.in_binades(precision.min_subnormal_exponent(), precision.min_exponent));
    values.push_back(random.in_binades(-2, 1));
    // Near 1 the result is tiny.
    const T offset = random.in_binades(-precision.digits, -2);
    values.push_back(random.coin() ? 1 + offset : 1 - offset);
    // Near sqrt(2) the series is at the end of its range, and the exponent steps.
    const T near_root_two = random.coin() ? random.uniform(1.38, 1.45) : random.beside(std::sqrt(T{2}));
    values.push_back(std::ldexp(near_root_two, random.integer(-2, 1)));
  }
  return values;
}

/// One magnitude pair from each hard region.
template <class T>
std::vector<complex<T>> hard_pairs(Sampler<T>& random) {
  constexpr Precision precision = precision_of<T>;
  constexpr int least = precision.min_subnormal_exponent();
  const auto on_circle = [&](T part, long double radius = 1) {
    return complex<T>{part, random.beside(static_cast<T>(std::sqrt((radius - part) * (radius + part))))};
  };
  const auto in_binades = [&](int low, int high) {
    return complex<T>{random.in_binades(low, high), random.in_binades(low, high)};
  };
  const T offset = random.in_binades(-precision.digits, -3);
  const int exponent = random.integer(0, precision.max_exponent);
  const T moderate = random.in_binades(-4, 4);
  return {
      {random.positive_pattern(), random.positive_pattern()},
      {random.uniform(0, 2), random.uniform(0, 2)},
      // On and near the unit circle, the squares cancel against 1.
      on_circle(random.uniform(0, 0.99)),
      on_circle(offset),
      on_circle(1 - offset),
      on_circle(random.uniform(0, 0.7), random.coin() ? 1.0L + offset : 1.0L - offset),
      // The smaller square is the whole real part, down to where it underflows.
      {1, random.in_binades(least / 2 - 2, -1)},
      {1, random.in_binades(least / 2 - 2, precision.min_exponent / 2 + 2)},
      // The angle underflows.
      {random.in_binades(exponent, exponent),
       random.in_binades(exponent + least, exponent + precision.min_exponent + 2)},
      // The arctangent changes its reduction at a slope of 1/2.
      {moderate, moderate * random.uniform(0.49, 0.51)},
      in_binades(least, precision.min_exponent),
      in_binades(precision.max_exponent - 1, precision.max_exponent),
  };
}

/// Finite and not zero, in every octant.
template <class T>
std::vector<complex<T>> complex_samples() {
  using Limits = std::numeric_limits<T>;
  std::vector<complex<T>> values;
  for (const T re : {Limits::denorm_min(), Limits::min(), T{1}, Limits::max()}) {
    for (const T im : {T{0}, Limits::denorm_min(), Limits::min(), T{1}, Limits::max()})
      values.push_back({re, im});
  }
  Sampler<T> random;
  for (int round = 0; round < 2500; ++round) {
    for (complex<T> z : hard_pairs(random)) {
      if (random.coin()) std::swap(z.re, z.im);
      values.push_back({random.coin() ? z.re : -z.re, random.coin() ? z.im : -z.im});
    }
  }
  return values;
}

}  // namespace ufkit::test
