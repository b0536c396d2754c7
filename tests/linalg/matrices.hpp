// Inputs whose products are exact in any order, and the product by its definition.
#pragma once

#include <complex>
#include <random>
#include <vector>

#include "ufkit/ufkit.hpp"

namespace ufkit::test {

using Complexes = std::vector<std::complex<double>>;

inline Complexes complexes(const Array& array) { return array.to_vector<std::complex<double>>(); }

/// Seeded whole numbers in [0, 2], in both parts if the dtype is complex.
inline Array small_numbers(const Shape& shape, DType dtype, const Queue& queue, unsigned seed) {
  std::minstd_rand random(seed);
  Complexes numbers(empty(shape).size());
  for (auto& number : numbers) {
    number = {static_cast<double>(random() % 3),
              kind_of(dtype) == DTypeKind::complex ? static_cast<double>(random() % 3) : 0};
  }
  return asarray(numbers).astype(dtype).reshape(shape).to_device(queue);
}

/// A batch of (n, k) matrices times one of (k, m) matrices.
struct ProductSizes {
  std::int64_t batch;
  std::int64_t n;
  std::int64_t k;
  std::int64_t m;
};

/// In C order, rounded once to the inputs' dtype.
inline Complexes reference_product(const Array& a, const Array& b, ProductSizes sizes,
                                   bool conjugate_a = false) {
  const auto [batch, n, k, m] = sizes;
  const Complexes left = complexes(a);
  const Complexes right = complexes(b);
  Complexes sums(batch * n * m);
  for (std::int64_t row = 0; row < batch * n; ++row) {
    for (std::int64_t i = 0; i < k; ++i) {
      const std::complex<double> weight = conjugate_a ? std::conj(left[row * k + i]) : left[row * k + i];
      for (std::int64_t column = 0; column < m; ++column)
        sums[row * m + column] += weight * right[(row / n * k + i) * m + column];
    }
  }
  return complexes(asarray(sums).astype(a.dtype()));
}

}  // namespace ufkit::test
