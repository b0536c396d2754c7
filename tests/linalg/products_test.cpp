// The plugin of examples/products.
#include "support/checks.hpp"
#include "support/targets.hpp"

namespace ufkit::test {
namespace {

UFKIT_SUITE_ON_TARGETS(ProductsExample);

void call_on_rows(std::string_view name, const Array& in, const Array& out) {
  test_ufunc(name).call({in.slice({0}), in.slice({1}), in.slice({2})},
                        {.out = {out.slice({0}), out.slice({1}), out.slice({2})}});
}

/// Each row times the next, rounded as the array's dtype is.
Doubles products_of_rows(const Array& in) {
  const Doubles numbers = values(in);
  Doubles products(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i)
    products[i] = numbers[i] * numbers[(i + numbers.size() / 3) % numbers.size()];
  return values(asarray(products).astype(in.dtype()));
}

TEST_P(ProductsExample, RowsOfOneArrayGiveRowsOfAnother) {
  const std::int64_t huge = is_emulated() ? 5003 : 300'007;
  for (const DType dtype : {DType::float32, DType::float64}) {
    for (const Shape& shape : {Shape{3, huge}, Shape{3, 3, 1001}, Shape{3, 9, 256}, Shape{3, 333, 3}}) {
      const Array in = counting(shape, queue(), dtype);
      const Array out = zeros_like(in);
      call_on_rows("products", in, out);
      EXPECT_EQ(values(out), products_of_rows(in)) << to_string(shape);
    }
  }
}

TEST_P(ProductsExample, InterleavedRows) {
  const Array in = counting({301, 3}, queue()).transpose();
  const Array out = zeros_like(in);
  call_on_rows("products", in, out);
  EXPECT_EQ(values(out), products_of_rows(in));
}

TEST_P(ProductsExample, OutputsMayBeTheInputsInAnotherOrder) {
  const Array in = counting({3, 301}, queue());
  const Array out = in.slice({Slice{.step = -1}, Slice{.step = -1}});
  const Doubles expected = products_of_rows(in);
  call_on_rows("products", in, out);
  EXPECT_EQ(values(out), expected);
}

TEST_P(ProductsExample, RotatingUnitVectorsGivesTheMatrix) {
  for (const DType dtype : {DType::float32, DType::float64}) {
    const Array units = array<double>({1, 0, 0, 0, 1, 0, 0, 0, 1}).reshape({3, 3}).astype(dtype);
    const Array out = zeros_like(units);
    call_on_rows("rotate", units, out);
    EXPECT_EQ(values(out.transpose()),
              values(array<double>({.2, .8, .3, .3, .5, .6, .4, .1, .8}).astype(dtype)));
  }
}

TEST_P(ProductsExample, RotateGivesTheBitsOfPlainArithmetic) {
  constexpr std::int64_t n = 1001;
  const Array in = counting({3, n}, queue());
  const Array out = zeros_like(in);
  call_on_rows("rotate", in, out);
  const Doubles v = values(in);
  Doubles expected(3 * n);
  for (std::int64_t i = 0; i < n; ++i) {
    expected[i] = v[i] * .2 + v[n + i] * .3 + v[2 * n + i] * .4;
    expected[n + i] = v[i] * .8 + v[n + i] * .5 + v[2 * n + i] * .1;
    expected[2 * n + i] = v[i] * .3 + v[n + i] * .6 + v[2 * n + i] * .8;
  }
  EXPECT_EQ(values(out), expected);
}

}  // namespace
}  // namespace ufkit::test
