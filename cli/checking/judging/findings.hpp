// What checking one loop has found so far.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checking/judging/plot.hpp"
#include "checking/subjects/targets.hpp"

namespace ufkit::cli::checking {

struct Failure {
  /// One of the words that docs/checking.md lists.
  std::string kind;
  std::string message;
};

/// An output's largest error, and how to see it again.
struct Worst {
  /// Negative until something has been measured.
  double ulp = -1;
  std::string target{};
  /// Empty for a contiguous call.
  std::string layout{};
  /// As literals. A core is a list, cut short if it is long.
  std::vector<std::string> inputs{};
  std::string keywords{};
  /// Within the output's core, in C order.
  std::int64_t element = 0;
  std::string result{};
  std::string expected{};
};

struct Findings {
  /// The first of each kind.
  std::vector<Failure> failures{};
  /// For each output, if there is a reference.
  std::vector<Worst> worst{};
  std::vector<Plot> plots{};
  std::int64_t cases = 0;
  /// Those among them where the bound makes no claim.
  std::int64_t unjudged_cases = 0;

  bool has(const std::string& kind) const;
  void fail(const std::string& kind, const std::string& message);
  /// Of two equal errors, the one already here stays.
  void merge(const Findings& later);
};

struct Verdict {
  Targets targets{};
  bool tried_every_input = false;
  std::optional<std::string> why_no_accuracy{};
  Findings findings{};
};

/// The table's bound. Without one a real result must be correctly rounded, and an integer is always exact.
double bound_of(const Subject& subject, std::size_t output);

/// "log(0.5) is -0.69", with the output's number and the element's where they are needed.
std::string describe(const Subject& subject, std::size_t output, const Worst& worst);

/// With three significant digits.
std::string ulp_text(double ulp);

}  // namespace ufkit::cli::checking
