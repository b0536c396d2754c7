#include "support/checks.hpp"

namespace ufkit::test {
namespace {

std::string reached(DType from, Casting casting) {
  std::string characters;
  for (const DType to : all_dtypes()) {
    if (can_cast(from, to, casting)) characters += type_char(to);
  }
  return characters;
}

TEST(DTypes, AreReadByNameOrCharacter) {
  for (const DType dtype : all_dtypes()) {
    EXPECT_EQ(parse_dtype(to_string(dtype)), dtype);
    EXPECT_EQ(parse_dtype(std::string{type_char(dtype)}), dtype);
  }
  EXPECT_EQ(parse_dtype("q"), DType::int64);
  EXPECT_EQ(parse_dtype("Q"), DType::uint64);
  EXPECT_EQ(parse_dtype("double"), DType::float64);
  EXPECT_ERROR(parse_dtype("flaot32"), TypeError, "\"flaot32\"", "\"float32\"");
  EXPECT_EQ(parse_dtype("c8"), DType::complex64);
  EXPECT_ERROR(parse_dtype("float"), TypeError, "float32 or float64");
  EXPECT_ERROR(parse_dtype("x"), TypeError, "?bBhH");
  EXPECT_ERROR(parse_dtype(""), TypeError, "unknown type");
  EXPECT_ERROR(item_size(DType{}), TypeError, "not a DType");
}

TEST(DTypes, MatchTheirCppTypes) {
  EXPECT_EQ(dtype_of<long long>, DType::int64);
  EXPECT_EQ(dtype_of<uint16_t>, DType::uint16);
  EXPECT_EQ(dtype_of<std::complex<float>>, DType::complex64);
  EXPECT_EQ(item_size(dtype_of<std::complex<long double>>), sizeof(std::complex<long double>));
  EXPECT_EQ(item_size(dtype_of<bfloat16>), 2);
}

TEST(Casting, SafeCastsAreNumPys) {
  EXPECT_EQ(reached(DType::uint8, Casting::safe), "BhHiIlLeEfdgFDG");
  EXPECT_EQ(reached(DType::int16, Casting::safe), "hilfdgFDG");
  EXPECT_EQ(reached(DType::uint64, Casting::safe), "LdgDG");
  EXPECT_EQ(reached(DType::float16, Casting::safe), "efdgFDG");
  EXPECT_EQ(reached(DType::bfloat16, Casting::safe), "EfdgFDG");
  EXPECT_EQ(reached(DType::float64, Casting::safe), "dgDG");
}

TEST(Casting, SameKindClimbsTheKinds) {
  EXPECT_EQ(reached(DType::uint64, Casting::same_kind), "bBhHiIlLeEfdgFDG");
  EXPECT_EQ(reached(DType::int8, Casting::same_kind), "bhileEfdgFDG");
  EXPECT_EQ(reached(DType::complex128, Casting::same_kind), "FDG");
  EXPECT_EQ(reached(DType::int8, Casting::no), "b");
  EXPECT_EQ(reached(DType::int8, Casting::equiv), "b");
  EXPECT_EQ(reached(DType::complex64, Casting::unsafe).size(), all_dtypes().size());
  EXPECT_ERROR(parse_casting("same-kind"), ValueError, "\"same_kind\"");
}

TEST(Casting, LongDoubleConvertsOnTheCpuOnly) {
  for (const DType from : all_dtypes()) {
    for (const DType to : all_dtypes()) {
      const bool is_long =
          std::string{type_char(from), type_char(to)}.find_first_of("gG") != std::string::npos;
      EXPECT_TRUE(has_astype(from, to, DeviceKind::cpu));
      EXPECT_EQ(has_astype(from, to, DeviceKind::cuda), from == to || !is_long);
    }
  }
}

}  // namespace
}  // namespace ufkit::test
