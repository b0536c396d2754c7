#include "text/literal.hpp"

#include <algorithm>
#include <charconv>
#include <complex>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "text/scanner.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::cli {
namespace {

/// Takes a decimal number off the front. Out of range it is infinity or zero, as in Python.
std::optional<double> take_real(std::string_view& text) {
  const std::size_t plus = text.starts_with('+') && !text.starts_with("+-") ? 1 : 0;
  double ignored = 0;
  const auto [end, error] = std::from_chars(text.data() + plus, text.data() + text.size(), ignored);
  if (error == std::errc::invalid_argument) return std::nullopt;
  const std::string number(text.data(), end);
  text.remove_prefix(number.size());
  return std::strtod(number.c_str(), nullptr);
}

std::optional<Scalar> read_inexact(std::string_view text) {
  const std::optional<double> first = take_real(text);
  if (!first) return std::nullopt;
  if (text.empty()) return *first;
  if (text == "j") return std::complex(0.0, *first);
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  const std::optional<double> second = take_real(text);
  if (!second || text != "j") return std::nullopt;
  return std::complex(*first, *second);
}

template <class Integer>
Scalar parse_integer(std::string_view text) {
  Integer value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) {
    throw ValueError("the integer " + excerpt(text) + " does not fit in 64 bits; add .0 to make it a float");
  }
  return value;
}

std::optional<bool> read_bool(std::string_view text) {
  if (text == "true" || text == "True") return true;
  if (text == "false" || text == "False") return false;
  return std::nullopt;
}

std::string_view trimmed(std::string_view text) { return Scanner(text).take_until(""); }

DType common_dtype(const std::vector<Scalar>& values) {
  const auto has = [&](DType dtype) { return std::ranges::count(values, dtype, &Scalar::dtype) > 0; };
  if (has(DType::complex128)) return DType::complex128;
  if (values.empty() || has(DType::float64) || (has(DType::int64) && has(DType::uint64)))
    return DType::float64;
  if (has(DType::uint64)) return DType::uint64;
  return has(DType::int64) ? DType::int64 : DType::bool_;
}

class ListParser {
 public:
  explicit ListParser(std::string_view text) : text_(text), scanner_(text) {}

  ListLiteral parse() {
    item(0);
    if (!scanner_.at_end()) fail("text follows the closing bracket", scanner_.column());
    const DType dtype = common_dtype(values_);
    for (Scalar& value : values_) value = value.astype(dtype);
    return {std::move(shape_), dtype, std::move(values_)};
  }

 private:
  static constexpr std::size_t most_axes = 64;
  static constexpr std::int64_t unknown_size = -1;

  [[noreturn]] void fail(const std::string& problem, std::size_t column) const {
    throw ValueError("in the list '" + excerpt(text_) + "', column " + std::to_string(column) + ": " +
                     problem);
  }

  void item(std::size_t depth) {
    const std::size_t column = scanner_.column();
    if (scanner_.accept('[')) {
      list(depth, column);
    } else {
      number(depth, column);
    }
  }

  void list(std::size_t depth, std::size_t column) {
    if (depth == most_axes) fail("an array has at most 64 axes", column);
    if (depth == shape_.size()) {
      if (!values_.empty()) fail("it is ragged: a list stands among numbers", column);
      shape_.push_back(unknown_size);
    }
    std::int64_t size = 0;
    for (; !scanner_.accept(']'); ++size) {
      if (size > 0 && !scanner_.accept(',')) fail("expected ',' or ']'", scanner_.column());
      item(depth + 1);
    }
    if (shape_[depth] != unknown_size && shape_[depth] != size) {
      fail("it is ragged: a list of length " + std::to_string(size) + " follows one of length " +
               std::to_string(shape_[depth]),
           column);
    }
    shape_[depth] = size;
  }

  void number(std::size_t depth, std::size_t column) {
    const std::string_view word = scanner_.take_until("[], \t\r\n");
    if (word.empty()) fail("expected a number", column);
    if (!is_number_literal(word)) fail("'" + excerpt(word) + "' is not a number", column);
    if (depth != shape_.size()) fail("it is ragged: a number stands among lists", column);
    values_.push_back(parse_number_literal(word));
  }

  std::string_view text_;
  Scanner scanner_;
  Shape shape_;
  std::vector<Scalar> values_;
};

}  // namespace

bool is_number_literal(std::string_view text) {
  return read_bool(trimmed(text)).has_value() || read_inexact(trimmed(text)).has_value();
}

Scalar parse_number_literal(std::string_view text) {
  text = trimmed(text);
  if (const auto truth = read_bool(text)) return *truth;
  const std::optional<Scalar> inexact = read_inexact(text);
  if (!inexact) throw ValueError("'" + excerpt(text) + "' is not a number");
  if (text.find_first_not_of("+-0123456789") != std::string_view::npos) return *inexact;
  if (text.starts_with('-')) return parse_integer<std::int64_t>(text);
  return parse_integer<std::uint64_t>(text.substr(text.starts_with('+') ? 1 : 0));
}

bool is_list_literal(std::string_view text) { return Scanner(text).next_is('['); }

ListLiteral parse_list_literal(std::string_view text) { return ListParser(text).parse(); }

}  // namespace ufkit::cli
