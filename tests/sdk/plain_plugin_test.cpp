// What a plugin in plain C gets from the host. The property tests give it random layouts too.
#include "support/checks.hpp"
#include "support/targets.hpp"

namespace ufkit::test {
namespace {

TEST(PlainPlugin, GetsBroadcastingCastsAndSeveralOutputs) {
  const Results results = test_ufunc("plain_divmod")
                              .call({asarray<int8_t>({7, 9}).reshape({2, 1}), asarray<int16_t>({2, 4})},
                                    {.out = {empty({2, 2}).transpose(), std::nullopt}});
  EXPECT_EQ(values(results[0]), (Doubles{3, 1, 4, 2}));
  EXPECT_EQ(values(results[1]), (Doubles{1, 3, 1, 1}));
}

TEST(PlainPlugin, NeverSeesAMaskedElement) {
  const Ufunc divmod = test_ufunc("plain_divmod");
  const Array divisors = asarray<int32_t>({2, 0, 3});
  EXPECT_ERROR(divmod.call({6, divisors}), LoopError, "plain_divmod", "ii->ii", "division by zero");
  const Array out = full({3}, -1, DType::int32);
  divmod.call({6, divisors}, {.out = {out, std::nullopt}, .where = divisors.astype(DType::bool_)});
  EXPECT_EQ(values(out), (Doubles{3, -1, 2}));
}

TEST(PlainPlugin, GetsCoresAsOneContiguousBatch) {
  const Ufunc norm = test_ufunc("plain_norm");
  const Array x = counting({2, 2, 3}, {}, DType::int8);
  const Array out = empty({3, 2}, DType::float32).transpose().slice({Slice{.step = -1}});
  EXPECT_EQ(values(norm(x, {.out = out, .axis = 0, .params = {{"scale", 0.5}}})),
            (Doubles{3, 4, 5, 6, 7, 8}));
  x.slice({Slice{}, 0, 2}).fill(0);
  x.slice({Slice{}, 1, 0}).fill(0);
  EXPECT_ERROR(norm(x, {.out = out, .axis = 0}), SignalledError, "zero at batch index (0, 2)");
  EXPECT_EQ(values(norm(empty({2, 3, 0}), {.errors = Errors::ignore})), Doubles(6, 0));
}

TEST(PlainPlugin, TakesTheMostOperands) {
  std::vector<Input> inputs(63, ones({3, 700}, DType::bool_).transpose());
  inputs.back() = counting({3}, {}, DType::int8);
  const Array sums = test_ufunc("plain_sum").call(inputs, {.where = ones({700, 1}, DType::bool_)})[0];
  EXPECT_EQ(values(sums), values(asarray(Doubles{62, 63, 64}).broadcast_to({700, 3})));
}

}  // namespace
}  // namespace ufkit::test
