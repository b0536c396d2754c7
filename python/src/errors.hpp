// C++ exceptions as Python's.
#pragma once

#include <exception>

namespace ufkit::python {

/// Sets Python's exception. It rethrows one that is neither ufkit's, Python's nor the standard library's.
void set_python_error(const std::exception_ptr& thrown);

}  // namespace ufkit::python
