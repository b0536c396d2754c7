// The plugin of examples/cublas_matmul.
#include <future>

#include "support/checks.hpp"
#include "support/targets.hpp"
#include "tests/linalg/matrices.hpp"

namespace ufkit::test {
namespace {

class CublasExample : public OnTarget {
 protected:
  void SetUp() override {
    if (is_emulated()) GTEST_SKIP() << "NOT RUN: the emulator has no cuBLAS";
    if (!std::filesystem::exists(test_plugin_folder() / "libcublas_matmul.so"))
      GTEST_SKIP() << "NOT RUN: this build has no cuBLAS";
    OnTarget::SetUp();
  }
};
INSTANTIATE_TEST_SUITE_P(, CublasExample, ::testing::Values("cuda"), target_name);

void expect_product(ProductSizes sizes, DType dtype, const Queue& queue) {
  const auto [batch, n, k, m] = sizes;
  const Array a = small_numbers({batch, n, k}, dtype, queue, 1);
  const Array b = small_numbers({batch, k, m}, dtype, queue, 2);
  const Array out = full({batch, n, m}, -1, dtype, queue);
  test_ufunc("cublas_matmul")(a, b, {.out = out});
  EXPECT_EQ(complexes(out), reference_product(a, b, sizes)) << to_string(Shape{batch, n, k, m});
}

TEST_P(CublasExample, Batches) {
  for (const DType dtype : {DType::float32, DType::float64}) {
    expect_product({1, 2, 3, 4}, dtype, queue());
    expect_product({5, 67, 33, 129}, dtype, queue());
    expect_product({70'000, 2, 1, 2}, dtype, queue());
    expect_product({2, 3, 0, 4}, dtype, queue());
  }
}

TEST_P(CublasExample, TheHostDoesBroadcastingStridesAndCasts) {
  const Array a = small_numbers({2, 1, 5, 3}, DType::int16, queue(), 1).transpose({0, 1, 3, 2});
  for (const Shape& shape : {Shape{4, 5, 6}, Shape{5}}) {
    const Array b = small_numbers(shape, DType::float32, queue(), 2);
    EXPECT_EQ(values(test_ufunc("cublas_matmul")(a, b)), values(ufunc("matmul")(a, b)));
  }
}

TEST_P(CublasExample, ThreadsWithTheirOwnStreams) {
  const auto work = [] {
    const Queue own = Queue::create(Device::cuda());
    for (int round = 0; round < 10; ++round) expect_product({3, 20, 30, 40}, DType::float32, own);
  };
  std::future<void> other = std::async(std::launch::async, work);
  work();
  other.get();
}

}  // namespace
}  // namespace ufkit::test
