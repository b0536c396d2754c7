// What an operand's Python type asks of a call. ufkit/_libraries.py decides, once for each type.
#pragma once

#include "arrays/dlpack_abi.hpp"
#include "python.hpp"

namespace ufkit::python {

struct TypeFacts {
  /// Held, so that no other type can take its address.
  nb::object type;
  /// The call is the type's to make: it has an `__array_ufunc__` of its own, or is Dask's.
  bool overrides = false;
  bool has_array_wrap = false;
  const dlpack::Exchange* exchange = nullptr;

  /// The rest are the fields of its `Library`, with null for None, if it has one.
  bool has_library = false;
  bool on_host = false;
  bool immutable = false;
  nb::object prepare{};
  nb::object capsule{};
  nb::object current_stream{};
  nb::object empty{};
  nb::object adopt{};
};

/// It lives for ever.
const TypeFacts& facts_of(nb::handle object);

}  // namespace ufkit::python
