// libFuzzer's entry points. UFKIT_FUZZ_TARGET names the parser, whose seeds go into the folder
// UFKIT_FUZZ_CORPUS.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "targets.hpp"

namespace {

ufkit::fuzz::Target target;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("UFKIT_FUZZ_TARGET");
  const auto targets = ufkit::fuzz::all_targets();
  const auto found = std::ranges::find(targets, name == nullptr ? "" : name, &ufkit::fuzz::Target::name);
  if (found == targets.end()) throw std::invalid_argument("UFKIT_FUZZ_TARGET must name a parser");
  target = *found;
  if (const char* corpus = std::getenv("UFKIT_FUZZ_CORPUS")) {
    for (std::size_t i = 0; i < target.seeds.size(); ++i)
      std::ofstream(std::filesystem::path(corpus) / ("seed-" + std::to_string(i))) << target.seeds[i];
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target.check({reinterpret_cast<const char*>(data), size});
  return 0;
}
