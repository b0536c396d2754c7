// ufunc.at.
#include "calls/operands.hpp"
#include "methods/method_call.hpp"
#include "methods/selection.hpp"

namespace ufkit::python {

nb::object at(const CoreUfunc& ufunc, const Arguments& arguments) {
  static constexpr std::array names{"a", "indices", "b"};
  static constexpr Method method{"at", names, 3, 2};
  const MethodCall call(ufunc, method, arguments);
  if (call.is_overridden()) return call.hand_over();

  const auto options = call.options<AtOptions>();
  const bool moves = options.device || options.queue;
  detail::Few<Operand, 2> operands{call.read("a", Use::write)};
  if (const nb::handle b = call["b"]; b && !b.is_none()) operands.push_back(call.read("b", Use::read));
  const std::span<Operand> arrays(operands.data(), operands.size());
  if (!moves) send_data_to_arrays(arrays);

  const Selection selection = call.named([&] { return Selection(*operands[0].array(), call["indices"]); });
  std::optional<Input> values;
  if (operands.size() > 1)
    values = operands[1].array() != nullptr ? selection.arrange(*operands[1].array()) : operands[1].value;

  Gil gil;
  if (moves || is_large(arrays) || is_large(selection.operands())) gil.release();
  ufunc.at(selection.view(), selection.indices(), values, options);
  gil.acquire();
  finish_writing(operands[0]);
  return nb::none();
}

}  // namespace ufkit::python
