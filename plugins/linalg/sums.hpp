// Sums of products, for every dtype.
#pragma once

#include "ufkit/sdk.hpp"

namespace linalg {

using ufkit::int64_t;

/// A value in the type that it is multiplied and summed in. Integers become unsigned and no narrower than
/// int, so they wrap. Bools are counted, in 64 bits so that the count never wraps to false.
template <class T>
UFKIT_FN auto promoted(T value) {
  if constexpr (ufkit::is_one_of<T, bool, ufkit::int64_t, ufkit::uint64_t>) {
    return static_cast<ufkit::uint64_t>(value);
  } else if constexpr (ufkit::is_integer<T>) {
    return static_cast<ufkit::uint32_t>(value);
  } else {
    return value;
  }
}

/// A sum as an output of type T takes it.
template <class T, class Sum>
UFKIT_FN ufkit::Wide<T> demoted(Sum sum) {
  return static_cast<ufkit::Wide<T>>(sum);
}

template <class T>
UFKIT_FN T conjugate(T value) {
  if constexpr (ufkit::is_complex<T>) {
    return ufkit::conj(value);
  } else {
    return value;
  }
}

/// The neighbouring outputs that are summed together, so that they share each load of a weight.
inline constexpr int strip_width = 4;

UFKIT_FN int64_t count_strips(int64_t columns) { return (columns + strip_width - 1) / strip_width; }

/// Writes the sum of weight(k) * matrix(k, column_of(j)) over k, for each j below Width.
template <int Width, class Weight, class T, class Column>
UFKIT_FN void sum_columns(Weight weight, ufkit::In<T, 2> matrix, Column column_of, ufkit::Out<T, 1> out) {
  using Sum = decltype(weight(0));
  // In blocks, so that a long sum does not grow until it swamps its terms.
  constexpr int64_t block = 512;
  Sum sums[Width]{};
  for (int64_t k = 0; k < matrix.size(0);) {
    Sum partial[Width]{};
    for (const int64_t end = ufkit::math::min(k + block, matrix.size(0)); k < end; ++k) {
      const Sum factor = weight(k);
      UFKIT_UNROLL
      for (int j = 0; j < Width; ++j) partial[j] += factor * promoted(matrix(k, column_of(j)));
    }
    UFKIT_UNROLL
    for (int j = 0; j < Width; ++j) sums[j] += partial[j];
  }
  UFKIT_UNROLL
  for (int j = 0; j < Width; ++j) out[column_of(j)] = demoted<T>(sums[j]);
}

/// Writes one strip of the sum of weight(k) * matrix[k] over the matrix's rows.
template <class Weight, class T>
UFKIT_FN void combine_rows(Weight weight, ufkit::In<T, 2> matrix, int64_t strip, ufkit::Out<T, 1> out) {
  const int64_t first = strip * strip_width;
  const int64_t last = out.size() - 1;
  if (first + strip_width <= out.size()) {
    sum_columns<strip_width>(weight, matrix, [&](int j) { return first + j; }, out);
  } else {
    // A narrow strip repeats its last column, which costs less than a loop for each.
    sum_columns<strip_width - 1>(
        weight, matrix, [&](int j) { return ufkit::math::min(first + j, last); }, out);
  }
}

}  // namespace linalg
