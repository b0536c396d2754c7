// Fused functions of the test plugins, against their steps run one by one.
#include <random>
#include <thread>

#include "support/checks.hpp"
#include "support/targets.hpp"

namespace ufkit::test {
namespace {

UFKIT_SUITE_ON_TARGETS(Fusion);

template <class... Operands>
auto apply(std::string_view name, const Operands&... operands) {
  return test_ufunc(name)(operands...);
}

/// Two plugins, a constant, and a value that is read twice.
const auto chain = [](const auto& x, const auto& y) {
  const auto length = apply("hypot", x, y);
  return apply("subtract", ufunc("log2")(apply("add", length, 1.5)), length);
};

Array noise(const Shape& shape, DType dtype, const Queue& queue, unsigned seed) {
  std::mt19937 random(seed);
  Doubles numbers(empty(shape).size());
  std::ranges::generate(numbers, [&] { return std::uniform_real_distribution(-100.0, 100.0)(random); });
  return asarray(numbers, queue).astype(dtype).reshape(shape);
}

void expect_same(const Array& fused, const Array& unfused) {
  EXPECT_EQ(fused.dtype(), unfused.dtype());
  EXPECT_EQ(fused.shape(), unfused.shape());
  EXPECT_EQ(values(fused), values(unfused));
}

TEST_P(Fusion, GivesTheUnfusedBitsInEveryLayout) {
  const Fused fused = fuse(chain);
  const Array x = noise({70, 130}, DType::float32, queue(), 1);
  const Array y = noise({70, 130}, DType::float32, queue(), 2);
  const std::vector<std::pair<Array, Array>> cases{
      {x, y},
      {x, noise({130, 70}, DType::float32, queue(), 3).transpose()},
      {x.slice({Slice{.step = -2}, Slice{.start = 1}}), y.slice({3, Slice{.stop = -1}})},
      {x.reshape({-1}).slice({Slice{.start = 1}}), y.slice({0, 0})},
      {x.slice({Slice{.stop = 0}}), y.slice({0})}};
  for (const auto& [a, b] : cases) expect_same(fused(a, b), chain(a, b));
}

TEST_P(Fusion, TakesOneLaunch) {
  if (!on_cuda() || !is_emulated()) GTEST_SKIP() << "only the emulator counts launches";
  const Array x = noise({3000}, DType::float32, queue(), 1);
  const std::int64_t before = emulated_launches();
  fuse(chain)(x, x);
  queue().synchronize();
  EXPECT_EQ(emulated_launches() - before, 1);
}

TEST_P(Fusion, ResolvesAndRoundsEachStepAsItWouldAlone) {
  const Array halves = noise({1500}, DType::float16, queue(), 4);
  const Array bytes = noise({1500}, DType::int8, queue(), 5);
  expect_same(fuse(chain)(halves, bytes), chain(halves, bytes));
  expect_same(fuse(chain)(halves, 2.25), chain(halves, 2.25));
}

TEST_P(Fusion, WritesOnlyWhereAskedAndMayOverwriteAnInput) {
  const Fused fused = fuse(chain);
  const Array x = noise({2500}, DType::float32, queue(), 6);
  const Array y = noise({2500}, DType::float32, queue(), 7);
  const Array mask = apply("less", x, y);
  const Array expected = x.astype(DType::float64);
  apply("add", chain(x, y), 0.0, CallOptions{.out = expected, .where = mask});
  expect_same(fused(x, y, {.out = x.astype(DType::float64), .where = mask}), expected);

  const Array whole = chain(x, y);
  expect_same(fused(x, y, {.out = x}), whole);
}

TEST_P(Fusion, HasSeveralOutputsOfAnyOrigin) {
  const Fused fused = fuse([](const Traced& x, const Traced& y) {
    const std::vector<Traced> parts = test_ufunc("frexp").trace({apply("add", x, y)});
    return std::tuple{parts[1], y, parts[0], 7, parts[1]};
  });
  const Results results = fused.call({array<double>({1, 5}), array<double>({2, 11})});
  EXPECT_EQ(results[0].dtype(), DType::int32);
  EXPECT_EQ(values(results[0]), (Doubles{2, 5}));
  EXPECT_EQ(values(results[1]), (Doubles{2, 11}));
  EXPECT_EQ(values(results[2]), (Doubles{0.75, 0.5}));
  EXPECT_EQ(values(results[3]), (Doubles{7, 7}));
  EXPECT_EQ(values(results[4]), (Doubles{2, 5}));
}

TEST_P(Fusion, MaySwapItsInputsInPlace) {
  const Array x = array<double>({1, 2});
  const Array y = array<double>({30, 40});
  fuse([](auto a, auto b) { return std::pair{apply("add", b, b), a}; }).call({x, y, x, y});
  EXPECT_EQ(values(x), (Doubles{60, 80}));
  EXPECT_EQ(values(y), (Doubles{1, 2}));
}

TEST_P(Fusion, TakesManyOperandsAndManySteps) {
  const Fused fused = fuse(60, [](std::span<const Traced> terms) {
    Traced total = terms[0];
    for (const Traced& term : terms.subspan(1)) total = apply("subtract", term, total);
    return std::vector<TracedInput>{total};
  });
  std::vector<Input> inputs;
  inputs.reserve(60);
  for (int i = 0; i < 60; ++i) inputs.emplace_back(array<int32_t>({i, 3 * i}));
  EXPECT_EQ(values(fused.call(inputs)[0]), (Doubles{30, 90}));
}

TEST_P(Fusion, PassesParametersAndInheritsErrors) {
  const Fused fused = fuse(
      [](const Traced& x, const Traced& y, const Traced& otherwise) {
        const Traced quotient = test_ufunc("quotient")(x, y, {.params = {{"fallback", otherwise}}});
        return test_ufunc("root")(quotient, {.params = {{"offset", 100}}});
      },
      {.name = "rooted", .params = {{"otherwise", DType::int64, std::int64_t{25}}}});
  const Array x = array<int32_t>({18, 1, -4});
  const Array y = array<int32_t>({2, 0, 1});
  EXPECT_EQ(values(fused(x, y, {.errors = Errors::ignore}).slice({Slice{.stop = 2}})), (Doubles{103, 105}));
  EXPECT_EQ(fused(x, y, {.params = {{"otherwise", 49}}, .errors = Errors::ignore}).at({1}).as<int>(), 107);
  EXPECT_ERROR(fused(x, y), SignalledError, "by_zero at index (1,)", "in quotient: the divisor is zero");
  EXPECT_ERROR(fused(x, y, {.where = array<bool>({true, false, true})}), SignalledError,
               "negative at index (2,)", "in root");
}

TEST_P(Fusion, RunsStepByStepAroundALoopWithNoIr) {
  const auto mixed = [](const auto& x, const auto& y) {
    return test_ufunc("root")(apply("handmade_subtract", apply("hypot", x, x), y), {.dtype = DType::float16});
  };
  const Fused fused = fuse(mixed);
  const Array x = noise({40, 30}, DType::float32, queue(), 8).transpose();
  const Array y = full({40}, -1.0F, {}, queue());
  expect_same(fused(x, y), mixed(x, y));
  const Fused failing = fuse([](const Traced& a, const Traced& b) {
    return test_ufunc("root")(apply("handmade_subtract", a, b),
                              {.dtype = DType::int32, .casting = Casting::unsafe});
  });
  y.slice({7}).fill(1000);
  EXPECT_ERROR(failing(zeros_like(x), y), SignalledError, "negative at index (0, 7)");
  if (!on_cuda()) return;
  EXPECT_THAT(fused.explain({DType::float32, DType::float32}, queue().device()),
              ::testing::HasSubstr("one after another, because the plugin handmade has no LTO-IR"));
}

TEST_P(Fusion, HasTheMethodsOfATwoInputUfunc) {
  const Fused fused = fuse([](auto x, auto y) { return apply("add", apply("add", x, x), y); });
  EXPECT_EQ(values(fused.accumulate(array<double>({1, 0, 1}))), (Doubles{1, 2, 5}));
}

TEST(FusionOnThreads, SharesOneFunction) {
  const Fused fused = fuse(chain);
  const Array x = noise({300'000}, DType::float64, {}, 9);
  const Array expected = chain(x, x);
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (int i = 0; i < 3; ++i) threads.emplace_back([&] { expect_same(fused(x, x), expected); });
}

}  // namespace
}  // namespace ufkit::test
