// Tries every float32 in log, log2 and log10 on the best device, against the C library's double log.
// Prints the worst error of each, and fails if one is past the table's bound.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <limits>
#include <string>
#include <vector>

#include "log/logarithms.hpp"

namespace ufkit::test {
namespace {

constexpr std::uint64_t pattern_count = std::uint64_t{1} << 32;
constexpr std::size_t chunk_size = std::size_t{1} << 20;

struct Worst {
  double error = 0;
  float input = 0;
};

/// A special value is either right or infinitely wrong.
double error_of(float result, double exact) {
  if (std::isfinite(exact)) return ulp_error(result, exact);
  return identical<double>(result, exact) ? 0 : std::numeric_limits<double>::infinity();
}

std::array<Worst, logarithms.size()> sweep(const Queue& queue) {
  std::array<Worst, logarithms.size()> worst{};
  std::vector<float> inputs(chunk_size);
  std::vector<double> natural_logs(chunk_size);
  for (std::uint64_t first = 0; first < pattern_count; first += chunk_size) {
    for (std::size_t i = 0; i < chunk_size; ++i) {
      inputs[i] = bit_cast<float>(static_cast<std::uint32_t>(first + i));
      // The C library is slow to report a domain error.
      natural_logs[i] = inputs[i] < 0 ? math::nan<double>() : std::log(static_cast<double>(inputs[i]));
    }
    for (std::size_t which = 0; which < logarithms.size(); ++which) {
      const std::vector<float> results = logarithms[which](inputs, queue);
      const auto scale = static_cast<double>(logarithms[which].scale);
      for (std::size_t i = 0; i < chunk_size; ++i) {
        const double error = error_of(results[i], natural_logs[i] * scale);
        if (error > worst[which].error) worst[which] = {error, inputs[i]};
      }
    }
  }
  return worst;
}

bool sweep_and_report() {
  const Queue queue = Queue::best();
  std::printf("Trying every float32 on %s\n", to_string(queue.device()).c_str());
  std::fflush(stdout);
  const auto worst = sweep(queue);
  bool passed = true;
  for (std::size_t which = 0; which < logarithms.size(); ++which) {
    const double bound = logarithms[which].max_ulp<float>();
    const bool within = worst[which].error <= bound;
    std::printf("%-5s  worst %.4f ulp at %a  bound %g  %s\n", std::string(logarithms[which].name).c_str(),
                worst[which].error, worst[which].input, bound, within ? "ok" : "FAILED");
    passed = passed && within;
  }
  return passed;
}

}  // namespace
}  // namespace ufkit::test

int main() {
  try {
    return ufkit::test::sweep_and_report() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ufkit_sweep: %s\n", error.what());
    return 1;
  }
}
