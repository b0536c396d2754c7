// Assertions and inputs that many tests use.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "ufkit/ufkit.hpp"

namespace ufkit {

inline void PrintTo(DType dtype, std::ostream* out) { *out << to_string(dtype); }

}  // namespace ufkit

namespace ufkit::test {

using Doubles = std::vector<double>;

inline Doubles values(const Array& array) { return array.to_vector<double>(); }

/// 0, 1, 2, ... in C order.
inline Array counting(const Shape& shape, const Queue& queue = {}, DType dtype = DType::float64) {
  Doubles numbers(empty(shape).size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return asarray(numbers, queue).astype(dtype).reshape(shape);
}

/// Whether the action throws that error, with each phrase in its message.
template <class Expected>
::testing::AssertionResult fails_with(const std::function<void()>& action,
                                      const std::vector<std::string>& phrases = {}) {
  try {
    action();
  } catch (const Expected& error) {
    const std::string message = error.what();
    for (const std::string& phrase : phrases) {
      if (message.find(phrase) == std::string::npos)
        return ::testing::AssertionFailure() << "no <" << phrase << "> in: " << message;
    }
    return ::testing::AssertionSuccess();
  } catch (const std::exception& other) {
    return ::testing::AssertionFailure() << "another kind of error: " << other.what();
  }
  return ::testing::AssertionFailure() << "no error";
}

}  // namespace ufkit::test

/// EXPECT_ERROR(statement, Kind, "phrase"...). Braces with commas in the statement need parentheses around
/// them.
#define EXPECT_ERROR(statement, Kind, ...) \
  EXPECT_TRUE(::ufkit::test::fails_with<Kind>([&] { statement; }, {__VA_ARGS__}))
