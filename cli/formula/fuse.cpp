#include "formula/fuse.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "commands/lookup.hpp"
#include "text/literal.hpp"
#include "text/scanner.hpp"

namespace ufkit::cli {
namespace {

using Values = std::vector<TracedInput>;

/// A call on constants alone. As in Python, an operator on plain numbers gives a plain number.
Values compute(const Ufunc& ufunc, const Values& constants, const StepOptions& options) {
  std::vector<Input> inputs;
  bool stays_weak = options.is_operator;
  for (const TracedInput& constant : constants) {
    const auto& value = std::get<Scalar>(inputs.emplace_back(std::get<Scalar>(constant)));
    stays_weak &= value.is_weak() || value.dtype() == DType::bool_;
  }
  CallOptions call{.dtype = options.dtype, .casting = options.casting};
  for (const auto& [name, given] : options.params) {
    const auto& value = std::get<Scalar>(given);
    const DTypeKind kind = kind_of(value.dtype());
    call.params.emplace_back(name, kind == DTypeKind::boolean   ? ParamValue(value.as<bool>())
                                   : kind < DTypeKind::floating ? ParamValue(value.as<std::int64_t>())
                                                                : ParamValue(value.as<double>()));
  }
  Values values;
  for (const Array& result : ufunc.call(inputs, call)) {
    const Scalar value = result.item();
    const DType dtype = stays_weak ? value.dtype() : DType::bool_;
    values.emplace_back(dtype == DType::int64        ? Scalar(value.as<std::int64_t>())
                        : dtype == DType::float64    ? Scalar(value.as<double>())
                        : dtype == DType::complex128 ? Scalar(value.as<std::complex<double>>())
                                                     : value);
  }
  return values;
}

class Tracer {
 public:
  Tracer(const Formula& formula, const std::vector<std::string>& names, std::span<const Traced> inputs)
      : terms_(formula.terms), names_(names), inputs_(inputs), is_used_(names.size()) {
    // A name has no value until it is used, since it may be a dtype's.
    for (const Term& term : terms_)
      values_.push_back(term.kind == Term::Kind::name ? Values{}
                                                      : located(term, [&] { return values_of(term); }));
  }

  Values outputs(const std::vector<std::size_t>& results) {
    Values all;
    for (const std::size_t result : results) {
      for (const TracedInput& value : values_[result].empty() ? Values{single(result)} : values_[result])
        all.push_back(value);
    }
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (!is_used_[i]) throw ValueError("the expression does not use '" + excerpt(names_[i]) + "'");
    }
    return all;
  }

 private:
  template <class Step>
  static auto located(const Term& term, Step step) -> decltype(step()) {
    try {
      return step();
    } catch (const FormulaError&) {
      throw;
    } catch (const Error& error) {
      throw FormulaError(error.what(), term.offset);
    }
  }

  TracedInput single(std::size_t position) {
    const Term& term = terms_[position];
    if (values_[position].size() > 1)
      throw FormulaError(term.text + " has several outputs, so it must stand alone", term.offset);
    if (term.kind != Term::Kind::name) return values_[position][0];
    if (const auto name = std::ranges::find(names_, term.text); name != names_.end()) {
      is_used_[name - names_.begin()] = true;
      return inputs_[name - names_.begin()];
    }
    if (term.text == "pi") return Scalar(std::numbers::pi);
    if (is_number_literal(term.text)) return parse_number_literal(term.text);
    throw FormulaError(
        "'" + excerpt(term.text) + "' has no value; give it one, as in " + excerpt(term.text) + "=data.npy",
        term.offset);
  }

  DType dtype_at(std::size_t position) const {
    const Term& term = terms_[position];
    if (term.kind != Term::Kind::name) throw FormulaError("expected a dtype, such as float32", term.offset);
    return located(term, [&] { return parse_dtype(term.text); });
  }

  Values values_of(const Term& term) {
    if (term.number) return {*term.number};
    std::string name = term.text;
    std::size_t count = term.operands.size() - term.keywords.size();
    StepOptions options{.is_operator = term.kind == Term::Kind::operation};
    if (name == "astype") {
      if (count != 2) throw TypeError("astype takes a value and a dtype");
      name = "selection.copy";
      options = {.dtype = dtype_at(term.operands[--count]), .casting = Casting::unsafe};
    } else if (options.is_operator && name == "power.power" && is_two(terms_[term.operands[1]])) {
      name = "power.square";
      --count;
    }
    for (std::size_t i = 0; i < term.keywords.size(); ++i) {
      const std::size_t operand = term.operands[term.operands.size() - term.keywords.size() + i];
      if (term.keywords[i] == "dtype") {
        options.dtype = dtype_at(operand);
      } else {
        options.params.emplace_back(term.keywords[i], single(operand));
      }
    }
    const Ufunc ufunc = find_ufunc(name);
    Values inputs;
    for (std::size_t i = 0; i < count; ++i) inputs.push_back(single(term.operands[i]));
    // As in Python, 10**-3 is a float.
    const Scalar* exponent =
        options.is_operator && name == "power.power" ? std::get_if<Scalar>(&inputs[1]) : nullptr;
    if (exponent != nullptr && inputs[0].index() == inputs[1].index() && is_negative_integer(*exponent))
      inputs[1] = Scalar(exponent->as<double>());
    const auto is_traced = [](const TracedInput& value) { return std::holds_alternative<Traced>(value); };
    if (std::ranges::none_of(inputs, is_traced) &&
        std::ranges::none_of(options.params, is_traced, &decltype(options.params)::value_type::second))
      return compute(ufunc, inputs, options);
    const std::vector<Traced> traced = ufunc.trace(inputs, options);
    return {traced.begin(), traced.end()};
  }

  static bool is_negative_integer(const Scalar& value) {
    return value.type() == InputType::weak_int() && value.as<double>() < 0;
  }

  /// As NumPy's operator does, `** 2` squares.
  static bool is_two(const Term& term) {
    return term.number && term.number->type() == InputType::weak_int() && term.number->as<double>() == 2;
  }

  const std::vector<Term>& terms_;
  const std::vector<std::string>& names_;
  std::span<const Traced> inputs_;
  std::vector<bool> is_used_;
  std::vector<Values> values_;
};

}  // namespace

Fused fuse_formula(const Formula& formula, const std::vector<std::string>& names) {
  // A ufunc needs an input, so one of constants alone gets one to ignore.
  return fuse(
      std::max<std::size_t>(names.size(), 1),
      [&](std::span<const Traced> inputs) { return Tracer(formula, names, inputs).outputs(formula.results); },
      {.name = "eval"});
}

}  // namespace ufkit::cli
