// The ways in which a batch, or a stretch of it, is laid out in memory for a call.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checking/inputs/batch.hpp"

namespace ufkit::cli::checking {

/// Of one operand.
struct Arrangement {
  enum class Axes : std::uint8_t { c_order, reversed, core_reversed };

  Axes axes = Axes::c_order;
  /// In elements, along the fastest axis. A negative one turns every axis round.
  int step = 1;
  /// Spare elements after each row.
  int padding = 0;
  /// From a well-aligned address: so many elements, and so many bytes.
  int offset = 0;
  int misalignment = 0;
};

struct Layout {
  enum class Mask : std::uint8_t { none, random, runs, nothing };
  /// How the batch's constant input is passed.
  enum class Constant : std::uint8_t { repeated, broadcast, scalar };

  std::string name;
  std::int64_t first = 0;
  Shape batch{};
  /// For each operand, and then the mask.
  std::vector<Arrangement> arrangements{};
  Mask mask = Mask::none;
  Constant constant = Constant::repeated;
  /// An input whose elements are also the first output's.
  std::optional<std::size_t> in_place{};
  int threads = 1;
  bool has_least_scratch = false;

  std::int64_t count() const;
  /// Whether the mask takes that case, counting from `first`.
  bool selects(std::int64_t position) const;
};

/// The first is the whole batch, contiguous.
std::vector<Layout> layouts_to_check(const Subject& subject, const Batch& batch, Random random);

}  // namespace ufkit::cli::checking
