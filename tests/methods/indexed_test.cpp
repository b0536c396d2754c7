// reduceat, at and outer, case by case.
#include "methods/model.hpp"

namespace ufkit::test {
namespace {

UFKIT_SUITE_ON_TARGETS(IndexedMethods);

TEST_P(IndexedMethods, ReduceatFollowsNumPysRules) {
  const Ufunc sum = test_ufunc("sum");
  const Array x = counting({8}, queue(), DType::float32);
  EXPECT_EQ(values(sum.reduceat(x, array<int64_t>({0, 4, 1, 1, 7, 5}))), (Doubles{6, 4, 1, 21, 7, 18}));
  EXPECT_EQ(sum.reduceat(x, array<double>({})).shape(), Shape{0});
  const Array out = zeros({2}, DType::float32, queue());
  EXPECT_ERROR(sum.reduceat(x, array<int64_t>({0, 8}), {.out = out}), IndexError, "sum.reduceat", "index 8",
               "[0, 8)");
  EXPECT_ERROR(sum.reduceat(x, array<int8_t>({1, -1}), {.out = out}), IndexError, "index -1");
  EXPECT_ERROR(sum.reduceat(x, array<float>({0, 1}), {.out = out}), TypeError, "float32");
  EXPECT_ERROR(sum.reduceat(x, array<int8_t>({0}).reshape({1, 1})), ShapeError, "one axis");
  EXPECT_EQ(values(out), (Doubles{0, 0}));
}

TEST_P(IndexedMethods, ReduceatTakesLongSegmentsBesideShortOnes) {
  const Array x = ones({300'000}, DType::int8, queue());
  EXPECT_EQ(values(test_ufunc("sum").reduceat(x, array<int32_t>({0, 3, 299'000}))),
            (Doubles{3, 298'997, 1000}));
}

TEST_P(IndexedMethods, AtAppliesEachRepeatInTurn) {
  const Array states = array<uint32_t>({1, 1, 1});
  test_ufunc("advance").at(states, {array<int64_t>({0, -1, 0, 0})});
  EXPECT_EQ(values(states), (Doubles{156, 1, 6}));

  const Array counts = zeros({2, 3}, DType::int64, queue());
  test_ufunc("sum").at(counts, {array<int8_t>({1, 1}).reshape({2, 1}), array<uint64_t>({0, 2, 2})}, 1);
  EXPECT_EQ(values(counts), (Doubles{0, 0, 0, 2, 0, 4}));
  test_ufunc("sum").at(counts, {}, counts.slice({-1}));
  EXPECT_EQ(values(counts), (Doubles{2, 0, 4, 4, 0, 8}));
}

TEST_P(IndexedMethods, AtKeepsTheOrderOfManyScatteredIndices) {
  const Ufunc chain = test_ufunc("chain");
  for (const int64_t bins : {2, 900}) {
    std::vector<int64_t> indices(1500);
    for (int64_t i = 0; i < 1500; ++i) indices[i] = i * i % 1021 % bins;
    const Array steps = counting({1500}, {}, DType::uint32);
    for (const Array& given : {steps, steps.slice({7})}) {
      const Array expected = ones({bins}, DType::uint32);
      const Array found = expected.copy().to_device(queue());
      for (int64_t i = 0; i < 1500; ++i) {
        const Array bin = expected.slice({indices[i]});
        chain(bin, given.broadcast_to({1500}).slice({i}), {.out = bin});
      }
      chain.at(found, {asarray(indices)}, given.to_device(queue()));
      EXPECT_EQ(values(found), values(expected));
    }
  }
}

TEST_P(IndexedMethods, AtCastsBackAtEachStep) {
  const Array whole = array<int32_t>({1, 1});
  test_ufunc("add").at(whole, {array<int64_t>({0, 0, 1})}, array<double>({0.6, 0.6, 1.6}));
  EXPECT_EQ(values(whole), (Doubles{1, 2}));
  test_ufunc("less").at(whole, {array<int64_t>({1, 1})}, 2);
  EXPECT_EQ(values(whole), (Doubles{1, 1}));

  const Array large = array<uint64_t>({(1UL << 63) + 2});
  test_ufunc("subtract").at(large, {array<int64_t>({0})}, 1);
  EXPECT_EQ(large.item().as<uint64_t>(), (1UL << 63) + 1);
}

TEST_P(IndexedMethods, AtWritesNothingIfRefused) {
  const Ufunc sum = test_ufunc("sum");
  const Array x = zeros({3}, DType::float32, queue());
  const Array pair = array<int64_t>({0, 1});
  EXPECT_ERROR(sum.at(x, {array<int64_t>({0, 3})}, 1), IndexError, "sum.at", "index 3", "size 3");
  EXPECT_ERROR(sum.at(x, {array<int64_t>({0, -4})}, 1), IndexError, "index -4");
  EXPECT_ERROR(sum.at(x, {array<uint64_t>({0, ~0UL})}, 1), IndexError, "out of range");
  EXPECT_ERROR(sum.at(x, {array<float>({0})}, 1), IndexError, "integers");
  EXPECT_ERROR((sum.at(x, {pair, pair}, 1)), IndexError, "too many");
  EXPECT_ERROR((sum.at(x.reshape({3, 1}), {pair, array<int64_t>({0, 0, 0})}, 1)), IndexError, "index array 1",
               "broadcast");
  EXPECT_ERROR(sum.at(x, {pair}, x), ShapeError, "(3,)", "(2,)");
  EXPECT_ERROR(sum.at(x, {pair}), ValueError, "needs values");
  EXPECT_ERROR(sum.at(x.broadcast_to({3}), {pair}, 1), ValueError, "read-only");
  EXPECT_ERROR(ufunc("log").at(x, {pair}, 1), ValueError, "no values");
  EXPECT_ERROR(test_ufunc("frexp").at(x, {pair}), ValueError, "one output");
  EXPECT_ERROR(ufunc("matmul").at(x, {pair}, x), TypeError, "signature");
  EXPECT_EQ(values(x), (Doubles{0, 0, 0}));
}

TEST_P(IndexedMethods, AtBringsAHostArrayBack) {
  const Array x = counting({3}, {}, DType::float32);
  test_ufunc("sum").at(x, {asarray(Numbers{2, 2})}, asarray(std::vector{10.F, 20.F}), {.queue = queue()});
  EXPECT_EQ(values(x), (Doubles{0, 1, 32}));
}

TEST_P(IndexedMethods, OuterPairsEveryElement) {
  const Ufunc subtract = test_ufunc("subtract");
  const Array a = array<float>({10, 20});
  const Array table = subtract.outer(a, counting({1, 3}, queue(), DType::float32))[0];
  EXPECT_EQ(table.shape(), (Shape{2, 1, 3}));
  EXPECT_EQ(values(table), (Doubles{10, 9, 8, 20, 19, 18}));
  EXPECT_EQ(subtract.outer(1.0, a)[0].dtype(), DType::float64);
  EXPECT_ERROR(ufunc("log").outer(a, a), ValueError, "two inputs");
  EXPECT_ERROR(ufunc("matmul").outer(a, a), TypeError, "signature");
}

TEST(IndexedMethodsOnTheCpu, OuterGivesEveryOutput) {
  const Results results =
      test_ufunc("plain_divmod").outer(asarray(std::vector{7, 9}), asarray(std::vector{2, 4}));
  EXPECT_EQ(values(results[0]), (Doubles{3, 1, 4, 2}));
  EXPECT_EQ(values(results[1]), (Doubles{1, 3, 1, 1}));
}

}  // namespace
}  // namespace ufkit::test
