#include "typetables/src/params.hpp"

#include <algorithm>
#include <charconv>

#include "typetables/src/text.hpp"
#include "ufkit/errors.hpp"

namespace ufkit {

std::string to_string(const ParamValue& value) {
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  std::array<char, 32> digits{};
  const std::string text(digits.data(),
                         std::to_chars(digits.begin(), digits.end(), std::get<double>(value)).ptr);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

namespace detail {

ParamValue check_param(const ParamInfo& param, const ParamValue& value) {
  const DTypeKind kind = kind_of(param.dtype);
  const auto* integer = std::get_if<std::int64_t>(&value);
  const ParamValue held =
      kind == DTypeKind::floating && integer != nullptr ? ParamValue(static_cast<double>(*integer)) : value;
  const bool has_kind = kind == DTypeKind::boolean    ? std::holds_alternative<bool>(held)
                        : kind == DTypeKind::floating ? std::holds_alternative<double>(held)
                                                      : integer != nullptr;
  if (!has_kind) throw TypeError(concat("must be ", to_string(param.dtype), ", not ", to_string(value)));

  // Negated, so that NaN is outside every range.
  if (param.min && !(held >= *param.min))
    throw ValueError(concat("must be at least ", to_string(*param.min), ", not ", to_string(value)));
  if (param.max && !(held <= *param.max))
    throw ValueError(concat("must be at most ", to_string(*param.max), ", not ", to_string(value)));
  if (kind == DTypeKind::signed_integer || kind == DTypeKind::unsigned_integer) {
    const bool is_signed = kind == DTypeKind::signed_integer;
    const std::int64_t beyond =
        *integer >> std::min<std::int64_t>(63, 8 * item_size(param.dtype) - (is_signed ? 1 : 0));
    if (beyond != 0 && !(is_signed && beyond == -1))
      throw ValueError(concat("must fit ", to_string(param.dtype), ", which ", *integer, " does not"));
  }
  return held;
}

namespace {

std::string about(std::string_view ufunc, const ParamInfo& param, std::string_view problem) {
  return concat(ufunc, ": the parameter ", param.name, ' ', problem);
}

void check_names(const UfuncSpec& ufunc, std::span<const Keyword> keywords) {
  for (const Keyword& keyword : keywords) {
    if (std::ranges::count(keywords, keyword.name, &Keyword::name) > 1) {
      throw TypeError(concat(ufunc.name, ": the parameter ", quote(keyword.name), " is given twice"));
    }
    if (std::ranges::count(ufunc.params, keyword.name, &ParamInfo::name) > 0) continue;
    std::vector<std::string> known = ufunc.size_keywords();
    if (std::ranges::count(known, keyword.name) > 0) continue;
    for (const ParamInfo& param : ufunc.params) known.push_back(param.name);
    throw TypeError(
        concat(ufunc.name, " has no parameter ", quote(keyword.name), suggest(keyword.name, known)));
  }
}

}  // namespace

bool is_call_keyword(std::string_view name) {
  // Python passes parameters beside these, and beside those of NumPy's methods.
  constexpr std::array<std::string_view, 16> call_keywords{
      "out",      "where",  "dtype",  "signature",     "casting", "order", "axes",  "axis",
      "keepdims", "params", "errors", "scratch_limit", "device",  "queue", "subok", "initial"};
  return std::ranges::count(call_keywords, name) > 0;
}

ParamValue bind_param(std::string_view ufunc, const ParamInfo& param, const ParamValue& value) {
  try {
    return check_param(param, value);
  } catch (const TypeError& error) {
    throw TypeError(about(ufunc, param, error.what()));
  } catch (const ValueError& error) {
    throw ValueError(about(ufunc, param, error.what()));
  }
}

ParamValues bind_params(const UfuncSpec& ufunc, std::span<const Keyword> keywords) {
  check_names(ufunc, keywords);
  ParamValues values;
  for (std::size_t i = 0; i < ufunc.params.size(); ++i) {
    const ParamInfo& param = ufunc.params[i];
    const auto given = std::ranges::find(keywords, param.name, &Keyword::name);
    if (given == keywords.end() && !param.default_value)
      throw TypeError(about(ufunc.name, param, "has no default, so give it a value"));
    values[i] = given == keywords.end() ? param.default_value.value_or(false)
                                        : bind_param(ufunc.name, param, given->value);
  }
  return values;
}

}  // namespace detail
}  // namespace ufkit
