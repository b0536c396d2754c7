#include <algorithm>

#include "arrays/numpy.hpp"
#include "calls/call.hpp"
#include "core/src/dispatch/direct.hpp"

namespace ufkit::python {
namespace {

using detail::PerOperand;

/// The operands that have been found to suit the short way.
struct PlainOperands {
  PyArrayObject* first = nullptr;
  PerOperand<detail::HostRun> runs;

  /// Its dtype, or nothing if it does not suit.
  std::optional<DType> add(PyObject* operand, int more_flags) {
    if (!PyArray_CheckExact(operand)) return std::nullopt;
    PyArrayObject* array = as_ndarray(operand);
    if (!PyArray_CHKFLAGS(array, NPY_ARRAY_CARRAY_RO | more_flags) || PyArray_ISBYTESWAPPED(array))
      return std::nullopt;
    if (first == nullptr) {
      first = array;
    } else if (!std::ranges::equal(shape_of(array), shape_of(first))) {
      return std::nullopt;
    }
    append(array);
    return find_dtype(PyArray_DESCR(array));
  }

  void append(PyArrayObject* array) {
    runs.push_back({PyArray_BYTES(array), detail::element_count(shape_of(array)) * PyArray_ITEMSIZE(array)});
  }
  std::span<const detail::HostRun> span() const { return {runs.data(), runs.size()}; }
};

}  // namespace

nb::object try_plain_call(const CoreUfunc& ufunc, const Arguments& arguments) {
  const std::size_t nin = ufunc.entry().spec().nin();
  const std::size_t nout = ufunc.entry().spec().nout();
  if (arguments.positional.size() < nin) return {};
  std::span<PyObject* const> given = arguments.positional.subspan(nin);
  if (!arguments.names.empty()) {
    if (!given.empty() || arguments.names.size() > 1 || text_of(arguments.names[0], "a keyword") != "out")
      return {};
    given = {arguments.values, 1};
  }
  if (!given.empty() && given.size() != nout) return {};

  PlainOperands operands;
  PerOperand<InputType> input_types;
  for (PyObject* input : arguments.positional.first(nin)) {
    const std::optional<DType> dtype = operands.add(input, 0);
    if (!dtype) return {};
    input_types.emplace_back(*dtype);
  }
  PerOperand<std::optional<DType>> output_types;
  for (PyObject* output : given) {
    if (!output_types.emplace_back(operands.add(output, NPY_ARRAY_WRITEABLE))) return {};
  }
  const detail::Dims shape = shape_of(operands.first);
  const std::int64_t count = detail::element_count(shape);
  if (count == 0 || (!given.empty() && !detail::is_safe_to_write(operands.span(), nin))) return {};

  static const TypeSignature any_signature;
  const auto loop = detail::find_direct_loop(ufunc.entry(), {{input_types.data(), input_types.size()},
                                                             {output_types.data(), output_types.size()},
                                                             std::nullopt,
                                                             &any_signature,
                                                             Casting::same_kind,
                                                             DeviceKind::cpu});
  if (!loop) return {};

  PerOperand<nb::object> results;
  for (std::size_t i = 0; i < nout; ++i) {
    results.push_back(given.empty() ? new_ndarray(loop->types.outputs[i], shape) : nb::borrow(given[i]));
    if (given.empty()) operands.append(as_ndarray(results[i]));
  }
  Gil gil;
  if (count > worth_releasing_gil) gil.release();
  detail::run_direct(*loop, operands.span(), count);
  gil.acquire();
  if (given.empty() && shape.empty()) {
    for (nb::object& result : results) result = checked(PyArray_Return(as_ndarray(result.release())));
  }
  return nout == 1 ? std::move(results[0]) : nb::object(tuple_of(results));
}

}  // namespace ufkit::python
