#include "ufkit/operators.hpp"

#include <gmock/gmock.h>

#include <string>

#include "support/targets.hpp"

namespace traced {

/// Another operand type, which writes down what is done to it.
struct Text {
  std::string text;
};

std::string spelling(const Text& operand) { return operand.text; }
std::string spelling(int operand) { return std::to_string(operand); }
std::string spelling(const ufkit::Array& /*operand*/) { return "array"; }

}  // namespace traced

template <>
struct ufkit::OperatorTraits<traced::Text> {
  template <class... Operands>
  static traced::Text apply(const Ufunc& ufunc, const Operands&... operands) {
    return {"(" + ufunc.name() + ((" " + traced::spelling(operands)) + ...) + ")"};
  }
};

namespace ufkit::test {
namespace {

using ::testing::ElementsAre;

constexpr const char* not_emulated = "the operators' plugins are not built for the emulator";

class Operators : public OnTarget {
  void SetUp() override {
    if (is_emulated()) GTEST_SKIP() << not_emulated;
    OnTarget::SetUp();
  }
};
INSTANTIATE_TEST_SUITE_P(, Operators, ::testing::ValuesIn(all_targets), target_name);

std::vector<int> integers(const Array& array) { return array.to_vector<int>(); }

TEST_P(Operators, ArithmeticIsNumPys) {
  const Array x = array<int>({-7, 4});
  EXPECT_THAT(integers(x + x), ElementsAre(-14, 8));
  EXPECT_THAT(integers(1 - x), ElementsAre(8, -3));
  EXPECT_THAT(integers(x * 3), ElementsAre(-21, 12));
  EXPECT_THAT((x / 2).to_vector<double>(), ElementsAre(-3.5, 2));
  EXPECT_THAT(integers(x % 3), ElementsAre(2, 1));
  EXPECT_THAT(integers(-x), ElementsAre(7, -4));
  EXPECT_THAT(integers(+x), ElementsAre(-7, 4));
  EXPECT_NE((+x).data(), x.data());
  EXPECT_EQ((x * 3).dtype(), DType::int32);
  EXPECT_EQ((2.0 * x.astype(DType::float32)).dtype(), DType::float32);
  EXPECT_EQ((x + 1).queue(), queue());
}

TEST_P(Operators, BitsAndComparisons) {
  const Array x = array<int>({0, 5, 6});
  EXPECT_THAT(integers(x & 3), ElementsAre(0, 1, 2));
  EXPECT_THAT(integers(x | 3), ElementsAre(3, 7, 7));
  EXPECT_THAT(integers(x ^ 3), ElementsAre(3, 6, 5));
  EXPECT_THAT(integers(1 << x), ElementsAre(1, 32, 64));
  EXPECT_THAT(integers(x >> 1), ElementsAre(0, 2, 3));
  EXPECT_THAT(integers(~x), ElementsAre(-1, -6, -7));
  EXPECT_THAT(integers(!x), ElementsAre(1, 0, 0));
  EXPECT_THAT(integers(x == 5), ElementsAre(0, 1, 0));
  EXPECT_THAT(integers(5 != x), ElementsAre(1, 0, 1));
  EXPECT_THAT(integers(x < 5), ElementsAre(1, 0, 0));
  EXPECT_THAT(integers(x <= 5), ElementsAre(1, 1, 0));
  EXPECT_THAT(integers(x > 5), ElementsAre(0, 0, 1));
  EXPECT_THAT(integers(5 >= x), ElementsAre(1, 1, 0));
  EXPECT_EQ((x == -x).dtype(), DType::bool_);
}

TEST_P(Operators, AssignmentsWriteInPlace) {
  const Array x = array<int>({1, 2, 3});
  EXPECT_EQ(&(x += 4), &x);
  x.slice({Slice{1}}) *= 2;
  ((x -= 1) <<= 2) >>= 1;
  EXPECT_THAT(integers(x), ElementsAre(8, 22, 26));
  (((x %= 12) |= 1) &= 7) ^= 2;
  EXPECT_THROW(x /= 2, CastingError);
  EXPECT_THAT(integers(x), ElementsAre(3, 1, 1));
  EXPECT_THAT((x.astype(DType::float64) /= 2).to_vector<double>(), ElementsAre(1.5, 0.5, 0.5));
}

template <class Left, class Right>
concept Addable = requires(const Left& left, const Right& right) { left + right; };
static_assert(Addable<Scalar, Array> && !Addable<Scalar, Scalar> && !Addable<Array, std::string>);
static_assert(!std::equality_comparable<Array>);

TEST(OperatorTraits, GiveAnotherTypeTheSameUfuncs) {
  if (is_emulated()) GTEST_SKIP() << not_emulated;
  const traced::Text x{"x"};
  EXPECT_EQ((2 * -x < Array() + x).text, "(less (multiply 2 (negative x)) (add array x))");
}

}  // namespace
}  // namespace ufkit::test
