#include <gtest/gtest.h>

#include <random>

#include "targets.hpp"

namespace ufkit::fuzz {
namespace {

/// One edit: a stray byte, a gap, or a piece of some seed.
void mutate(std::string& text, const Target& target, std::mt19937& random) {
  const std::string& donor = target.seeds[random() % target.seeds.size()];
  const std::size_t place = random() % (text.size() + 1);
  const std::size_t length = random() % 6;
  switch (random() % 3) {
    case 0: text.replace(place, 1, 1, static_cast<char>(random())); break;
    case 1: text.erase(place, length); break;
    default: text.insert(place, donor, random() % donor.size(), length);
  }
}

TEST(Parsers, AcceptTheirSeeds) {
  for (const Target& target : all_targets()) {
    for (const std::string& seed : target.seeds) EXPECT_TRUE(target.check(seed)) << seed;
  }
}

TEST(Parsers, KeepTheirPromisesOnMutants) {
  constexpr int rounds = 2000;
  for (const Target& target : all_targets()) {
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < rounds; ++round) {
      std::string input = target.seeds[round % target.seeds.size()];
      for (int edits = 0; edits <= round / 700; ++edits) mutate(input, target, random);
      ASSERT_NO_THROW(accepted += target.check(input) ? 1 : 0)
          << target.name << ::testing::PrintToString(input);
    }
    EXPECT_GT(accepted, rounds / 20) << target.name;
    EXPECT_LT(accepted, rounds - rounds / 20) << target.name;
  }
}

}  // namespace
}  // namespace ufkit::fuzz
