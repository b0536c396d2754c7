// NumPy's products of vectors and matrices.
#pragma once

#include "sums.hpp"
#include "ufkit/sdk.hpp"

namespace linalg {

using ufkit::In;
using ufkit::Out;

struct Vecdot {
  template <class Team, class T>
  UFKIT_FN void operator()(Team team, In<T, 1> a, In<T, 1> b, Out<T, 0> out) const {
    const auto sum =
        team.sum(a.size(), [&](int64_t i) { return conjugate(promoted(a[i])) * promoted(b[i]); });
    team.once([&] { *out = demoted<T>(sum); });
  }
};

/// Whether a whole team summing each row in turn takes fewer steps than its members taking a row each.
UFKIT_FN bool should_share_rows(int64_t rows, int64_t columns, int64_t members) {
  // An estimate of what one reduction costs, in multiply-adds.
  constexpr int64_t reduction_steps = 64;
  return rows < members && rows * reduction_steps < columns;
}

struct Matvec {
  template <class Team, class T>
  UFKIT_FN void operator()(Team team, In<T, 2> matrix, In<T, 1> vector, Out<T, 1> out) const {
    const auto terms_of = [&](int64_t row) {
      return [&, row](int64_t k) { return promoted(matrix(row, k)) * promoted(vector[k]); };
    };
    if (should_share_rows(out.size(), vector.size(), team.size())) {
      for (int64_t row = 0; row < out.size(); ++row) {
        const auto sum = team.sum(vector.size(), terms_of(row));
        team.once([&] { out[row] = demoted<T>(sum); });
      }
    } else {
      for (const int64_t row : team.range(out.size()))
        out[row] = demoted<T>(ufkit::sum(vector.size(), terms_of(row)));
    }
  }
};

struct Vecmat {
  template <class Team, class T>
  UFKIT_FN void operator()(Team team, In<T, 1> vector, In<T, 2> matrix, Out<T, 1> out) const {
    for (const int64_t strip : team.range(count_strips(out.size())))
      combine_rows([&](int64_t k) { return conjugate(promoted(vector[k])); }, matrix, strip, out);
  }
};

struct Matmul {
  template <class Team, class T>
  UFKIT_FN void operator()(Team team, In<T, 2> a, In<T, 2> b, Out<T, 2> out) const {
    const int64_t strips = count_strips(out.size(1));
    for (const int64_t task : team.range(out.size(0) * strips)) {
      // For the smallest matrices a division would cost as much as the row.
      const int64_t row = strips == 1 ? task : task / strips;
      combine_rows([&](int64_t k) { return promoted(a(row, k)); }, b, task - row * strips, out[row]);
    }
  }
};

}  // namespace linalg
