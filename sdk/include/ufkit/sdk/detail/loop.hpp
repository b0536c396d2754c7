// One loop of a ufunc, as a type: the author's functor with the types of its operands.
// Nothing under detail/ is for authors to use; it may change in any release.
#pragma once

#include "ufkit/sdk.hpp"

namespace ufkit::sdk::detail {

/// Inputs count from zero, and outputs follow them.
template <int Index, class T>
struct Operand {
  static constexpr int index = Index;
  using Type = T;
};

template <class... Members>
struct Operands {};

template <class T, int Count>
struct Group {
  T items[Count];

  UFKIT_FN T& operator[](int i) { return items[i]; }
  UFKIT_FN const T& operator[](int i) const { return items[i]; }
};

template <class T>
UFKIT_FN auto widen_half(T value) {
  if constexpr (is_half<T>) {
    return static_cast<float>(value);
  } else {
    return value;
  }
}

/// A braced argument deduces nothing, and half types convert only explicitly. So this finds just an overload
/// written for these very types, and not a template.
template <class Op, class... T>
concept has_overload_for = requires(const Op op, T... values) { op({values}...); };

template <class Op, class... T>
UFKIT_FN auto call_kernel(T... values) {
  if constexpr (!(is_half<T> || ...)) {
    return Op{}(values...);
  } else if constexpr (has_overload_for<Op, T...>) {
    return Op{}({values}...);
  } else {
    return Op{}(widen_half(values)...);
  }
}

template <class T>
inline constexpr int result_count = 1;
template <class... T>
inline constexpr int result_count<tuple<T...>> = sizeof...(T);

template <class... Sizes>
UFKIT_FN constexpr int largest(Sizes... sizes) {
  int most = 0;
  ((most = static_cast<int>(sizes) > most ? static_cast<int>(sizes) : most), ...);
  return most;
}

template <class Op, class Inputs, class Outputs>
struct Loop;

template <class Op, class... In, class... Out>
struct Loop<Op, Operands<In...>, Operands<Out...>> {
  using Kernel = Op;

  static constexpr int input_count = sizeof...(In);
  static constexpr int operand_count = sizeof...(In) + sizeof...(Out);
  static constexpr int input_bytes = (sizeof(typename In::Type) + ...);
  static constexpr int element_bytes = input_bytes + (sizeof(typename Out::Type) + ...);
  static constexpr int widest = largest(sizeof(typename In::Type)..., sizeof(typename Out::Type)...);
  static constexpr bool takes_complex = (is_complex<typename In::Type> || ...);

  /// A Holder for each input, or for each operand, reached with get<index>.
  template <template <class> class Holder>
  using ForInputs = tuple<Holder<typename In::Type>...>;
  template <template <class> class Holder>
  using ForOperands = tuple<Holder<typename In::Type>..., Holder<typename Out::Type>...>;

  template <class Visit>
  static UFKIT_FN void each_input(Visit visit) {
    (visit(In{}), ...);
  }
  template <class Visit>
  static UFKIT_FN void each_output(Visit visit) {
    (visit(Out{}), ...);
  }

  /// One element: `read(operand)` gives each input, and `write(operand, value)` takes each output.
  template <class Read, class Write>
  static UFKIT_FN void apply(Read read, Write write) {
    auto result = call_kernel<Op>(read(In{})...);
    static_assert(
        result_count<decltype(result)> == sizeof...(Out),
        "the kernel must return one value for each output in its table: several go in a ufkit::tuple");
    if constexpr (sizeof...(Out) == 1) {
      (write(Out{}, convert<typename Out::Type>(result)), ...);
    } else {
      (write(Out{}, convert<typename Out::Type>(get<Out::index - input_count>(result))), ...);
    }
  }
};

}  // namespace ufkit::sdk::detail
