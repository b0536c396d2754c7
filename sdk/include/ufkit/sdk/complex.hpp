// A complex number laid out as NumPy's and std::complex are, usable on both devices.
#pragma once

#include "ufkit/sdk/config.hpp"

namespace ufkit {

template <class T>
struct complex {
  using value_type = T;

  T re;
  T im;

  friend UFKIT_FN complex operator-(complex z) { return {-z.re, -z.im}; }
  friend UFKIT_FN complex operator+(complex a, complex b) { return {a.re + b.re, a.im + b.im}; }
  friend UFKIT_FN complex operator-(complex a, complex b) { return {a.re - b.re, a.im - b.im}; }
  /// The textbook product: an infinite part may give NaN.
  friend UFKIT_FN complex operator*(complex a, complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend UFKIT_FN complex operator*(complex z, T scale) { return {z.re * scale, z.im * scale}; }
  friend UFKIT_FN complex operator*(T scale, complex z) { return z * scale; }
  friend UFKIT_FN complex operator/(complex z, T scale) { return {z.re / scale, z.im / scale}; }
  friend UFKIT_FN complex& operator+=(complex& a, complex b) { return a = a + b; }
  friend UFKIT_FN complex& operator-=(complex& a, complex b) { return a = a - b; }
  friend UFKIT_FN bool operator==(complex a, complex b) { return a.re == b.re && a.im == b.im; }
};

template <class T>
UFKIT_FN complex<T> conj(complex<T> z) {
  return {z.re, -z.im};
}

template <class T>
inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool is_complex<complex<T>> = true;

}  // namespace ufkit
