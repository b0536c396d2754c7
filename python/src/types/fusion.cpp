// The core's side of ufkit.fuse.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "arguments.hpp"
#include "arrays/numpy.hpp"
#include "arrays/operand.hpp"
#include "calls/call.hpp"
#include "calls/keywords.hpp"
#include "types/types.hpp"
#include "typetables/src/params.hpp"
#include "ufkit/fuse.hpp"

namespace ufkit::python {
namespace {

TracedInput read_traced(nb::handle source) {
  if (nb::isinstance<Traced>(source)) return nb::cast<const Traced&>(source);
  const Operand operand = read_operand(source, Use::read);
  if (operand.is_huge) throw OverflowError("a constant integer must fit 64 bits. Write it as a float");
  const Array* array = operand.array();
  if (array == nullptr) return std::get<Scalar>(operand.value);
  refuse_mask(operand);
  if (array->ndim() == 0) return array->item();
  throw TypeError(concat("a constant must be one number, not of shape ", to_string(array->shape()),
                         ". Make it an argument of the fused function"));
}

std::vector<TracedInput> read_all(nb::handle sources) {
  std::vector<TracedInput> values;
  for (const nb::handle source : sources) values.push_back(read_traced(source));
  return values;
}

StepOptions read_step_options(const CoreUfunc& ufunc, const nb::dict& keywords) {
  CallOptions call;
  StepOptions step;
  for (const auto [key, value] : keywords) {
    const std::string name(text_of(key, "a keyword"));
    if (std::ranges::count(ufunc.params(), name, &ParamInfo::name) > 0) {
      step.params.emplace_back(name, read_traced(value));
      continue;
    }
    if (detail::is_call_keyword(name) && name != "dtype" && name != "signature" && name != "casting")
      throw TypeError(concat(name, " is for a whole call, not for one step. Pass it to the fused function"));
    read_keyword(ufunc, name, value, call);
  }
  step.dtype = call.dtype;
  step.signature = call.signature;
  step.casting = call.casting;
  return step;
}

std::vector<Traced> trace(const CoreUfunc& ufunc, const nb::tuple& inputs, const nb::dict& keywords,
                          bool is_operator) {
  const auto name = [&] { return ufunc.name(); };
  StepOptions options = naming(name, [&] { return read_step_options(ufunc, keywords); });
  options.is_operator = is_operator;
  return ufunc.trace(naming(name, [&] { return read_all(inputs); }), options);
}

using ParamFields = std::tuple<std::string, std::string, std::optional<ParamValue>>;

Fused fuse_function(const std::string& name, std::size_t input_count, const std::vector<ParamFields>& params,
                    const nb::callable& function) {
  FuseOptions options{.name = name};
  for (const auto& [keyword, dtype, usual] : params)
    options.params.push_back({keyword, parse_dtype(dtype), usual});
  const auto traced = [&](std::span<const Traced> arguments) {
    const nb::object outputs = function(std::vector(arguments.begin(), arguments.end()));
    return naming([&] { return concat("fuse: what ", name, " returned"); },
                  [&] { return read_all(outputs); });
  };
  return fuse(input_count, traced, options);
}

std::string explain(const Fused& fused, const nb::tuple& inputs, nb::handle device) {
  std::vector<InputType> types;
  for (const nb::handle type : inputs) types.push_back(read_input_type(type));
  const Device place = read_device(device);
  return without_gil([&] { return fused.explain(types, place); });
}

}  // namespace

void add_fusion(nb::module_& module) {
  nb::class_<Traced>(module, "Traced").doc() = "The core's handle of a traced value.";
  nb::class_<Fused>(module, "Fused")
      .def_prop_ro("info", [](const Fused& fused) { return CoreUfunc(UfuncInfo(fused)); })
      .def("explain", explain);
  module.def("trace", trace);
  module.def("fuse", fuse_function);
}

}  // namespace ufkit::python
