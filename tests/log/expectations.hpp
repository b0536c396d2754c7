// Checking results that must be exactly right.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <vector>

#include "log/logarithms.hpp"

namespace ufkit::test {

template <class T>
struct Case {
  T input;
  T result;
};

/// Runs all the cases in one call, and reports the first few whose results are not identical.
template <class T>
void expect_results(const Logarithm& function, const Queue& queue, const std::vector<Case<T>>& cases) {
  std::vector<T> inputs;
  inputs.reserve(cases.size());
  for (const Case<T>& one : cases) inputs.push_back(one.input);
  const std::vector<T> results = function(inputs, queue);
  ASSERT_FALSE(cases.empty());
  ASSERT_EQ(results.size(), cases.size());

  int wrong = 0;
  for (std::size_t i = 0; i < cases.size() && wrong < 5; ++i) {
    if (identical(results[i], cases[i].result)) continue;
    ++wrong;
    ADD_FAILURE() << function.name << " of " << to_string(dtype_of<T>) << " " << exact_text(inputs[i])
                  << " is " << exact_text(results[i]) << ", not " << exact_text(cases[i].result);
  }
}

/// Calls `check` with a value of each real type, to name that type.
template <class Check>
void for_real_types(Check check) {
  check(half{});
  check(bfloat16{});
  check(float{});
  check(double{});
}

/// The same for the types of a complex number's parts.
template <class Check>
void for_part_types(Check check) {
  check(float{});
  check(double{});
}

}  // namespace ufkit::test
