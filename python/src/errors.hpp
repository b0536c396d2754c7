// C++ exceptions as Python's.
#pragma once

#include <exception>

namespace ufkit::python {

/// Sets Python's exception.
void set_python_error(const std::exception_ptr& thrown);

}  // namespace ufkit::python
