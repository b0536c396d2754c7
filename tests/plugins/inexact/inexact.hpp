// Kernels whose values are wrong in a known way, and some that are right, with their references.
#pragma once

#include "ufkit/sdk.hpp"

namespace inexact {

namespace math = ufkit::math;
using ufkit::In;
using ufkit::Out;

struct Same {
  template <class T>
  UFKIT_FN T operator()(T x) const {
    return x;
  }
};

/// Exactly three ulp too large from 1 to 1.5.
struct ThreeOff {
  template <class T>
  UFKIT_FN T operator()(T x) const {
    return x >= 1 && x < T(1.5) ? x + 3 / static_cast<T>(1ULL << ufkit::FloatFormat<T>::fraction_bits) : x;
  }
};

struct LosesMinusZero {
  UFKIT_FN float operator()(float x) const { return x == 0 ? 0 : x; }
};

struct ClampsInfinity {
  UFKIT_FN float operator()(float x) const { return x > 0x1.fffffep127F ? 0x1.fffffep127F : x; }
};

/// Only trying every input finds it. It is a float16 too.
struct OneBadInput {
  UFKIT_FN float operator()(float x) const { return x == 1234 ? 1235 : x; }
};

struct OneBadPair {
  UFKIT_FN bool operator()(int a, int b) const { return a == 12345 && b == 99; }
};
struct Never {
  bool operator()(int /*a*/, int /*b*/) const { return false; }
};

struct LosesImaginary {
  UFKIT_FN ufkit::complex<float> operator()(ufkit::complex<float> z) const {
    return {z.re, math::abs(z.im) < math::abs(z.re) * 0x1p-30F && math::abs(z.re) < 1e38F ? 0 : z.im};
  }
};

/// Overflows on the way.
struct Midpoint {
  template <class T>
  UFKIT_FN T operator()(T a, T b) const {
    return (a + b) / 2;
  }
};

struct Halves {
  UFKIT_FN auto operator()(int x) const { return ufkit::tuple{x / 2, x % 2 != 0}; }
};
struct HalvesReference {
  auto operator()(int x) const { return ufkit::tuple{x >> 1, (x & 1) != 0}; }
};

struct Power {
  UFKIT_FN float operator()(float x, auto call) const { return call.params.power == 1 ? x : 0; }
};

struct Root {
  template <class T>
  UFKIT_FN T operator()(T x, auto call) const {
    if (x < 0) call.fail(call.errors.negative);
    return math::sqrt(x);
  }
};
struct RefusesZero {
  UFKIT_FN float operator()(float x, auto call) const {
    if (x <= 0) call.fail(call.errors.negative);
    return math::sqrt(x);
  }
};

struct Throws {
  template <class T>
  T operator()(T /*x*/) const {
    throw 1;
  }
};

/// The answer depends on the loop's type, which a reference's arguments do not show.
struct Bytes {
  template <class T>
  UFKIT_FN int operator()(T /*x*/) const {
    return sizeof(T);
  }
};
struct BytesReference {
  template <class Input>
  struct For {
    int operator()(long double /*x*/) const { return sizeof(Input); }
  };
};

struct Sum {
  template <class Team, class T>
  UFKIT_FN void operator()(Team team, In<T, 1> x, Out<T, 0> sum) const {
    const T total = team.sum(x.size(), [&](auto i) { return x[i]; });
    team.once([&] { *sum = total; });
  }

  template <class T>
  void scale(In<T, 1> x, Out<T, 0> sum) const {
    for (int i = 0; i < x.size(); ++i) *sum += math::abs(x[i]);
  }
};

/// Right for a team of one.
struct ForgetsToReduce {
  template <class Team>
  UFKIT_FN void operator()(Team team, In<int, 1> x, Out<unsigned, 0> sum) const {
    unsigned total = 0;
    for (const auto i : team.range(x.size())) total += x[i];
    team.once([&] { *sum = total; });
  }
};

/// Right for contiguous cores.
struct IgnoresStrides {
  UFKIT_FN void operator()(In<int, 1> x, Out<int, 1> y) const {
    for (int i = 0; i < x.size(); ++i) y[i] = reinterpret_cast<const int*>(x.data())[i];
  }
};

}  // namespace inexact
