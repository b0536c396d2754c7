// A call's keywords that are not arrays.
#pragma once

#include "python.hpp"
#include "ufkit/ufunc.hpp"

namespace ufkit::python {

/// Any keyword but `out`, `where` and `subok`. One that no call has is taken for a parameter of the table.
void read_keyword(const Ufunc& ufunc, std::string_view name, nb::handle value, CallOptions& options);

}  // namespace ufkit::python
