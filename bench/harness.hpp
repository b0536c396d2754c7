// Timing work on a device beside a plain copy there.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "ufkit/ufkit.hpp"

namespace ufkit::bench {

struct Target {
  /// "cpu1" is one thread, "cpu" all of them, and "cuda" the first GPU.
  std::string name;
  Queue queue;

  bool is_cuda() const { return !queue.device().is_cpu(); }
};

std::vector<Target> targets();

struct Work {
  std::function<void()> run;
  /// Read and written by one run.
  std::int64_t bytes = 0;
  std::int64_t elements = 0;
};

/// Registers TARGET/NAME. It reports bytes per second, and that rate as a percentage of a copy of as many
/// bytes timed in turn with it. `goal` is the percentage aimed at, if there is one.
void add(const Target& target, const std::string& name, std::function<Work()> prepare, double goal = 0);

/// Seeded values: complex parts are standard normal, and reals log-normal.
Array sample(const Shape& shape, DType dtype, const Queue& queue);

/// Each file of benchmarks has one of these, which registers them for a target.
struct Suite {
  explicit Suite(void (*add_all)(const Target&));
};

}  // namespace ufkit::bench
