// Each fault gives a message with the file and the cause, and the process lives on.
#include <elf.h>
#include <sys/stat.h>

#include "abi/plugin_folder.hpp"

namespace ufkit::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string good_bytes() {
  std::ifstream file(bare_library("odd"), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST(BadLibrary, IsTruncatedAtAnyLengthAndWorksOnceWhole) {
  const PluginFolder folder;
  const Ufunc negate = folder.add("cut");
  const std::string whole = good_bytes();
  for (std::size_t length = 0; length < whole.size(); length += length < 130 ? 1 : 127) {
    folder.write("libcut.so", whole.substr(0, length));
    EXPECT_ERROR(negate(1.0), PluginError, "libcut.so", "truncated") << length;
    if (length < sizeof(Elf64_Ehdr) || length + sizeof(Elf64_Shdr) > whole.size()) continue;
    fs::resize_file(folder.library("cut"), whole.size());
    EXPECT_ERROR(negate(1.0), PluginError, "libcut.so", "truncated") << "with zeros after " << length;
  }
  folder.write("libcut.so", whole);
  EXPECT_EQ(negate(1.0).item().as<double>(), -1);
}

TEST(BadLibrary, IsTruncatedAndHasNoSections) {
  const PluginFolder folder;
  const Ufunc negate = folder.add("stripped");
  std::string bytes = good_bytes().replace(offsetof(Elf64_Ehdr, e_shnum), 2, 2, '\0');
  folder.write("libstripped.so", bytes.substr(0, 5000));
  EXPECT_ERROR(negate(1.0), PluginError, "libstripped.so", "truncated");
  folder.write("libstripped.so", bytes);
  EXPECT_EQ(negate(1.0).item().as<double>(), -1);
}

TEST(BadLibrary, IsSomethingElse) {
  const PluginFolder folder;
  const Ufunc negate = folder.add("other");
  const fs::path library = folder.library("other");
  for (const std::string junk : {"x", "MZ", "version https://git-lfs.github.com/spec/v1\n"}) {
    folder.write("libother.so", junk);
    EXPECT_ERROR(negate(1.0), PluginError, "libother.so", "not a shared library");
  }
  folder.write("libother.so", good_bytes().replace(offsetof(Elf64_Ehdr, e_machine), 1, 1, char{EM_PPC64}));
  EXPECT_ERROR(negate(1.0), PluginError, "libother.so", "built for another kind of processor");
  fs::remove(library);
  EXPECT_ERROR(negate(1.0), PluginError, "libother.so", "No such file");
  ASSERT_EQ(mkfifo(library.c_str(), 0600), 0);
  EXPECT_ERROR(negate(1.0), PluginError, "libother.so", "not a regular file");
}

TEST(BadLibrary, LacksADependency) {
  const PluginFolder folder;
  const Ufunc negate = folder.add("needy");
  fs::copy_file(bare_library("needy"), folder.library("needy"), fs::copy_options::overwrite_existing);
  EXPECT_ERROR(negate(1.0), PluginError,
               "libneedy.so: cannot load it, or a library that it needs: libufkit_absent.so: cannot open");
}

TEST(BadLibrary, DescribesItselfWrongly) {
  const PluginFolder folder;
  const std::vector<std::pair<std::string, std::string>> causes{
      {"null_plugin", "ufkit_plugin_entry returned null"},
      {"entry_throws", "ufkit_plugin_entry threw \"no licence\""},
      {"no_version", "ABI version 0"},
      {"no_plugin_size", "struct_size too small"},
      {"half_a_pointer", "struct_size too small"},
      {"null_list", "has no loops"},
      {"absurd_count", "claims 18446744073709551615 loops"},
      {"repeats", R"(the loop "d->d" of "negate" twice)"},
      {"null_loop", "loop 0 has no ufunc name"},
      {"null_types", "no types"},
      {"no_code_size", "struct_size, 0, is too small"}};
  for (const auto& fault : causes)
    EXPECT_ERROR(folder.add(fault.first)(1.0), PluginError, "lib" + fault.first + ".so", fault.second);
  EXPECT_ERROR(folder.add("null_map")(1.0), DeviceError, "libnull_map.so", "no cpu code");
  EXPECT_EQ(folder.add("good")(1.0).item().as<double>(), -1);
}

TEST(BadLibrary, HasALoopThatFailsOrThrows) {
  const PluginFolder folder;
  const std::vector<std::pair<std::string, std::string>> causes{{"fails", "it is Tuesday"},
                                                                {"fails_silently", "no reason"},
                                                                {"throws", "it is Wednesday"},
                                                                {"throws_a_number", "no std::exception"},
                                                                {"throws_in_the_pool", "no team spirit"},
                                                                {"throws_in_new_threads", "no team spirit"}};
  for (const auto& fault : causes) {
    const Ufunc negate = folder.add(fault.first);
    const std::string loop = "negate: the loop d->d of " + folder.library(fault.first).string();
    EXPECT_ERROR(negate(1.0), LoopError, loop, fault.second);
    EXPECT_ERROR(negate(ones({2}), {.out = empty({2})}), LoopError, loop, fault.second);
  }
}

TEST(BadLibrary, HasNoCodeForThisGpu) {
  if (!is_emulated()) GTEST_SKIP() << "only the emulator can pose as another GPU";
  const Registry registry({generated_table("foreign")});
  const Array x = counting({2}, Queue::best(), DType::float32);
  for (const std::string name : {"same", "first"}) {
    const Ufunc foreign = registry.find(name);
    EXPECT_ERROR(foreign(x), DeviceError, name, "libforeign.so", "no code for this GPU");
    EXPECT_EQ(values(foreign(x.to_device(Device::cpu()))).front(), 0);
  }
  EXPECT_EQ(values(ufunc("log2")(x.slice({1}))), Doubles{0});
}

TEST(BadFiles, AreSkippedIfTheyAreNotRegular) {
  const PluginFolder folder;
  for (const std::string name : {"a", "b", "c", "d", "e", "good"}) folder.add(name);
  for (const std::string name : {"liba.so", "libb.so", "libc.so", "d.json", "e.json"})
    fs::remove(folder.path() / name);
  fs::create_directory(folder.library("a"));
  ASSERT_EQ(mkfifo(folder.library("b").c_str(), 0600), 0);
  fs::create_symlink("libc.so", folder.library("c"));
  ASSERT_EQ(mkfifo((folder.path() / "d.json").c_str(), 0600), 0);
  fs::create_symlink("nowhere", folder.path() / "e.json");

  Registry registry({folder.path()});
  std::vector<std::string> reasons;
  for (const SkippedPlugin& skipped : registry.skipped()) reasons.push_back(skipped.reason);
  EXPECT_THAT(reasons, ElementsAre(HasSubstr("a.json: its library liba.so is not a regular file"),
                                   HasSubstr("b.json: its library libb.so is not a regular file"),
                                   HasSubstr("c.json: its library libc.so is not a regular file"),
                                   HasSubstr("d.json: cannot read it: it is not a regular file"),
                                   HasSubstr("e.json: cannot read it: No such file")));
  EXPECT_EQ(Ufunc(registry.find("negate"))(1.0).item().as<double>(), -1);

  // Loading again reports each once, and forgets one that has been mended.
  fs::remove(folder.library("a"));
  folder.add("a");
  EXPECT_EQ(registry.load(folder.path()).skipped.size(), 4);
  EXPECT_EQ(registry.skipped().size(), 4);
}

}  // namespace
}  // namespace ufkit::test
