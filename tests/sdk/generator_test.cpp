#include "sdk/generator/emit.hpp"
#include "support/checks.hpp"
#include "support/scratch_folder.hpp"

namespace ufkit::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

generator::GeneratedCode generate(const ScratchFolder& folder, const std::string& sources,
                                  const std::string& ufunc) {
  const auto table = folder.write("p.json", R"({"format": 1, "plugin": "p", "sources": [)" + sources +
                                                R"(], "ufuncs": {"u": {)" + ufunc + "}}}");
  return generator::emit(detail::read_table(table), table);
}

TEST(Generator, InstantiatesTheTablesLoopsAndNoneOfItsProse) {
  const ScratchFolder folder;
  const auto header = folder.write("a b.hpp", "");
  const auto code =
      generate(folder, R"("a b.hpp")", R"("kernel": "n::K", "doc": "PROSE", "loops": ["??->F"])");
  EXPECT_THAT(code.loops, HasSubstr("#include \"" + header.string() + '"'));
  EXPECT_THAT(code.loops, HasSubstr("Loop<::n::K, Operands<Operand<0, bool>, Operand<1, bool>>, "
                                    "Operands<Operand<2, complex<float>>>"));
  EXPECT_THAT(code.cpu, HasSubstr(R"("u", "\?\?->F")"));
  EXPECT_THAT(code.loops + code.cpu + code.cuda, Not(HasSubstr("PROSE")));
}

TEST(Generator, AnAliasKeepsTheFoldersNameOutOfTheCode) {
  const ScratchFolder folder;
  const auto header = folder.write("k.hpp", "");
  const auto table = folder.write("p.json", R"({"format": 1, "plugin": "p", "sources": ["k.hpp"],
                                               "ufuncs": {"u": {"kernel": "K", "loops": ["f->f"]}}})");
  const auto code = generator::emit(detail::read_table(table), table, "alias");
  EXPECT_THAT(code.loops, HasSubstr(R"(#include "alias/k.hpp")"));
  EXPECT_THAT(code.loops + code.cpu + code.cuda, Not(HasSubstr(header.parent_path().string())));
}

TEST(Generator, SaysWhatATableLacks) {
  const ScratchFolder folder;
  folder.write("k.hpp", "");
  const std::string ufunc = R"("kernel": "K", "loops": ["f->f"])";
  EXPECT_ERROR(generate(folder, "", ufunc), TableError, "p.json", "\"sources\"");
  folder.write("wide.hpp", "\xff\xfe#");
  EXPECT_ERROR(generate(folder, R"("wide.hpp")", ufunc), TableError, "wide.hpp", "UTF-16");
  EXPECT_ERROR(generate(folder, R"("absent.hpp")", ufunc), TableError, "absent.hpp", "not a file");
  EXPECT_ERROR(generate(folder, R"("k.hpp\"\nint x;")", ufunc), TableError, "line break");
  EXPECT_ERROR(generate(folder, R"("k.hpp")", R"("loops": ["f->f"])"), TableError, "\"kernel\"");
  EXPECT_ERROR(generate(folder, R"("k.hpp")", ufunc + R"(, "errors": {"default": ""})"), TableError,
               "reserved in C++");
}

}  // namespace
}  // namespace ufkit::test
