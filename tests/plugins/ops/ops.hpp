// Small functions with the shapes of signature that the logarithms lack.
#pragma once

#include "ufkit/sdk.hpp"

namespace ops {

struct Add {
  template <class T>
  UFKIT_FN auto operator()(T a, T b) const {
    return a + b;
  }
};

struct Subtract {
  template <class T>
  UFKIT_FN auto operator()(T a, T b) const {
    return a - b;
  }
};

struct Less {
  template <class T>
  UFKIT_FN bool operator()(T a, T b) const {
    return a < b;
  }
  UFKIT_FN bool operator()(ufkit::int64_t a, ufkit::uint64_t b) const {
    return a < 0 || static_cast<ufkit::uint64_t>(a) < b;
  }
};

/// For moderate values.
struct Hypot {
  template <class T>
  UFKIT_FN T operator()(T a, T b) const {
    return ufkit::math::sqrt(a * a + b * b);
  }
};

/// For positive normal values.
struct Frexp {
  template <class T>
  UFKIT_FN auto operator()(T x) const {
    using Format = ufkit::FloatFormat<T>;
    const auto bits = ufkit::bit_cast<typename Format::Signed>(x);
    const auto exponent = (bits >> Format::fraction_bits) - (Format::exponent_bias - 1);
    return ufkit::tuple{ufkit::bit_cast<T>(bits - (exponent << Format::fraction_bits)), exponent};
  }
};

/// Spelt out, as an author might.
struct Multiply {
  template <class T>
  UFKIT_FN ufkit::complex<T> operator()(ufkit::complex<T> a, ufkit::complex<T> b) const {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
};

struct MultiplySubtract {
  UFKIT_FN float operator()(float a, float b, float c) const { return a * b - c; }
};

/// The size of the type that the functor was called with: it overloads for half, and not for bfloat16.
struct Widths {
  template <class T>
  UFKIT_FN int operator()(T /*x*/) const {
    return sizeof(T);
  }
  UFKIT_FN int operator()(ufkit::half /*x*/) const { return sizeof(ufkit::half); }
};

/// Too many inputs for a tile. Each has its own weight, so that a swap shows.
struct Crowd {
  template <class... Rest>
  UFKIT_FN auto operator()(int first, Rest... rest) const {
    int weighted = first;
    ((weighted = 2 * weighted + rest), ...);
    return ufkit::tuple{weighted, first, -first, (rest + ...)};
  }
};

}  // namespace ops
