#include <array>
#include <cstdint>

#include "targets.hpp"
#include "typetables/src/size_expression.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::fuzz {
namespace {

using detail::SizeExpression;
using Values = std::array<std::int64_t, 4>;

std::optional<SizeExpression> parse(const std::string& text) {
  return unless_refused<ValueError>([&] { return SizeExpression(text, {"m", "n", "", "step"}); });
}

std::optional<std::int64_t> evaluate(const std::string& text, const Values& values) {
  const auto expression = parse(text);
  return expression ? unless_refused<Error>([&] { return expression->evaluate(values); }) : std::nullopt;
}

/// Larger expressions of known value. One may be refused, as too deep or too large, but never be wrong.
void check_identities(const std::string& text, std::int64_t value, const Values& values) {
  const std::string x = '(' + text + ')';
  const auto gives = [&](const std::string& larger, std::int64_t expected) {
    return evaluate(larger, values).value_or(expected) == expected;
  };
  require(gives(x + "/n*n+" + x + "%n", value), "a quotient and a remainder make the whole");
  require(gives("ceil_div(" + text + ",n)+-" + x + "//n", 0), "ceil_div(x, n) is -(-x / n)");
  require(gives("min(" + text + ",m)-m+max(m," + text + ')', value), "min and max share out both");
}

bool check(std::string_view input) {
  const std::string text(input);
  const auto expression = parse(text);
  if (!expression) return false;
  for (const Values& values :
       {Values{5, 3, 0, 2}, Values{0, -7, 0, 1}, Values{INT64_MAX, -1, 0, INT64_MIN}}) {
    if (const auto value = unless_refused<Error>([&] { return expression->evaluate(values); }))
      check_identities(text, *value, values);
  }
  return true;
}

}  // namespace

Target expression_target() {
  return {"expression",
          check,
          {"m + n - 1", "ceil_div(m - n + 1, step)", "max(0, min(m, n) * 2) % 5", "-(m // -3) / (n\t- 3)",
           "9223372036854775807 - step"}};
}

}  // namespace ufkit::fuzz
