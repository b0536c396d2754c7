// A borrowed callable, for paths that must not allocate as std::function may.
#pragma once

#include <concepts>

namespace ufkit::detail {

template <class Signature>
class FunctionRef;

template <class... Arguments>
class FunctionRef<void(Arguments...)> {
 public:
  template <std::invocable<Arguments...> Callable>
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Arguments... arguments) {
          (*static_cast<const Callable*>(erased))(arguments...);
        }) {}

  void operator()(Arguments... arguments) const { call_(callable_, arguments...); }

 private:
  const void* callable_;
  void (*call_)(const void*, Arguments...);
};

}  // namespace ufkit::detail
