#include "calls/operands.hpp"

#include <algorithm>

#include "arrays/numpy.hpp"
#include "calls/call.hpp"

namespace ufkit::python {

bool overrides(nb::handle operand) {
  return operand && !PyArray_CheckExact(operand.ptr()) && !is_python_number(operand) &&
         facts_of(operand).overrides;
}

bool wraps_results(const Operand& operand) {
  return operand.kind == Kind::numpy && operand.facts != nullptr && operand.facts->has_array_wrap;
}

void send_data_to_arrays(std::span<Operand> operands) {
  const auto lead = std::ranges::find_if(operands, [](const Operand& one) { return one.kind != Kind::data; });
  if (lead == operands.end() || lead->array()->device().is_cpu()) return;
  for (Operand& operand : operands) {
    if (operand.kind == Kind::data && operand.array() != nullptr)
      operand.value = without_gil([&] { return operand.array()->to_device(lead->array()->queue()); });
  }
}

bool is_large(std::span<const Operand> operands) {
  return std::ranges::any_of(operands, [](const Operand& operand) {
    const Array* array = operand.array();
    return array != nullptr && (array->size() > worth_releasing_gil || !array->device().is_cpu());
  });
}

void refuse_huge(const Operand& operand) {
  if (operand.is_huge) throw OverflowError("no dtype holds an integer of over 64 bits. Make it a float");
}

}  // namespace ufkit::python
