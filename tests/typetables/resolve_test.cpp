// The rules one by one. tests/numpy sets them against NumPy itself over whole tables.
#include "typetables/src/resolve.hpp"

#include <sstream>

#include "support/checks.hpp"
#include "typetables/src/loop_types.hpp"

namespace ufkit::test {
namespace {

constexpr const char* floats = "ee->e EE->E ff->f dd->d FF->F DD->D";
constexpr const char* numeric_loops = "bb->b BB->B hh->h ll->l LL->L ff->f dd->d FF->F DD->D";

/// Inputs are type characters, with 1, . and j for a weak int, float and complex.
Resolution resolution(const std::string& loops, std::string_view inputs, const ResolveOptions& options = {}) {
  detail::UfuncSpec ufunc;
  ufunc.name = "fn";
  std::istringstream list(loops);
  for (std::string loop; list >> loop;) ufunc.loops.push_back(detail::parse_loop_types(loop));
  const std::map<char, InputType> weak{
      {'1', InputType::weak_int()}, {'.', InputType::weak_float()}, {'j', InputType::weak_complex()}};
  std::vector<InputType> types;
  for (const char c : inputs) types.push_back(weak.contains(c) ? weak.at(c) : static_cast<DType>(c));
  return detail::resolve(
      ufunc, {types, options.out, options.dtype, &options.signature, options.casting, options.device});
}

std::string chosen(const std::string& loops, std::string_view inputs, const ResolveOptions& options = {}) {
  return to_string(resolution(loops, inputs, options).loop);
}

TEST(Resolve, PrefersAnExactMatchAndThenTheFirstSafeLoop) {
  EXPECT_EQ(chosen("d->d f->f", "f"), "f->f");
  EXPECT_EQ(chosen("d->d f->f", "h"), "d->d");
  EXPECT_EQ(chosen(floats, "hH"), "ff->f");
  EXPECT_EQ(chosen(floats, "?B"), "ee->e");
  EXPECT_EQ(chosen(floats, "eE"), "ff->f");
  EXPECT_EQ(chosen(floats, "bE"), "EE->E");
  EXPECT_EQ(chosen(floats, "dF"), "DD->D");
  EXPECT_EQ(chosen(numeric_loops, "lL"), "dd->d");
}

TEST(Resolve, LetsWeakScalarsAdapt) {
  EXPECT_EQ(chosen(numeric_loops, "f."), "ff->f");
  EXPECT_EQ(chosen(numeric_loops, "fj"), "FF->F");
  EXPECT_EQ(chosen(numeric_loops, "B1"), "BB->B");
  EXPECT_EQ(chosen(numeric_loops, "b."), "dd->d");
  EXPECT_EQ(chosen(numeric_loops, "?1"), "ll->l");
  EXPECT_EQ(chosen(numeric_loops, "11"), "ll->l");
  EXPECT_EQ(chosen(floats, "b1"), "ee->e");
  EXPECT_EQ(chosen("e->e f->f d->d", "1"), "d->d");
  EXPECT_TRUE(resolution(numeric_loops, "f.", {.casting = Casting::no}).casts.empty());
  EXPECT_ERROR(chosen(numeric_loops, "b.", {.dtype = DType::int8}), CastingError, "input 1");
}

TEST(Resolve, FixesOutputsByDtype) {
  EXPECT_EQ(chosen(floats, "ff", {.dtype = DType::float64}), "dd->d");
  EXPECT_EQ(chosen(floats, "dd", {.dtype = DType::float32}), "ff->f");
  EXPECT_EQ(chosen("F->f f->f", "e", {.dtype = DType::float32}), "F->f");
  EXPECT_ERROR(chosen(floats, "dd", {.dtype = DType::float32, .casting = Casting::safe}), CastingError, "fn",
               "input 0", "float64 to float32", "Pass casting \"same_kind\"");
  EXPECT_ERROR(chosen("ff->? dd->?", "ff", {.dtype = DType::float32}), NoLoopError, "dtype float32",
               "ff->?, dd->?");
}

TEST(Resolve, FixesOperandsBySignature) {
  EXPECT_EQ(chosen(floats, "ff", {.signature = "DD->D"}), "DD->D");
  EXPECT_EQ(chosen(floats, "ee", {.signature = {std::nullopt, DType::float64, std::nullopt}}), "dd->d");
  EXPECT_EQ(chosen(floats, "dd", {.signature = {std::nullopt, std::nullopt, DType::float16}}), "ee->e");
  EXPECT_ERROR(chosen(floats, "ff", {.signature = {DType::int8, std::nullopt, std::nullopt}}), NoLoopError,
               "b_->_");
  EXPECT_ERROR(chosen(floats, "ff", {.signature = "d->dd"}), TypeError, "2 inputs and 1 output");
  EXPECT_ERROR(chosen(floats, "ff", {.dtype = DType::float64, .signature = "dd->d"}), TypeError, "not both");
}

TEST(Resolve, NeverLetsCastingOrOutChooseTheLoop) {
  EXPECT_ERROR(chosen("f->f", "d", {.casting = Casting::unsafe}), NoLoopError, "fn", "(float64)", "astype");
  EXPECT_ERROR(chosen(floats, "hf", {.casting = Casting::no}), CastingError, "input 0");
  const Resolution narrow = resolution(numeric_loops, "bB", {.out = {DType::int64}});
  EXPECT_EQ(narrow.index, 2);
  EXPECT_EQ(narrow.casts, (std::vector<Cast>{{false, 0, DType::int8, DType::int16},
                                             {false, 1, DType::uint8, DType::int16},
                                             {true, 0, DType::int16, DType::int64}}));
  EXPECT_ERROR(chosen(floats, "ff", {.out = {DType::int32}}), CastingError, "output 0", "\"unsafe\"");
}

TEST(Resolve, SaysWhenOnlyTheAstypeIsMissing) {
  EXPECT_EQ(chosen("f->f d->d", "g", {.dtype = DType::float64}), "d->d");
  EXPECT_ERROR(chosen("f->f d->d", "g", {.dtype = DType::float64, .device = DeviceKind::cuda}),
               MissingAstypeError, "astype", "input 0", "longdouble to float64", "d->d", "cuda");
  EXPECT_ERROR(chosen("d->d", "d", {.out = {DType::longdouble}, .device = DeviceKind::cuda}),
               MissingAstypeError, "output 0");
}

TEST(Resolve, CountsOperands) {
  EXPECT_ERROR(chosen(floats, "f"), TypeError, "takes 2 inputs", "given 1");
  EXPECT_ERROR(chosen("f->fi", "f", {.out = {DType::float32}}), TypeError, "2 outputs", "out has 1");
}

}  // namespace
}  // namespace ufkit::test
