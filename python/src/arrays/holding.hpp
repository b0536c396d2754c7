// Keeping Python objects alive for the arrays that use their memory.
#pragma once

#include <memory>

#include "python.hpp"
#include "ufkit/queue.hpp"

namespace ufkit::python {

/// An owner that may be dropped on any thread. On a CUDA queue the object then stays until the work queued so
/// far has ended, since its library would hand the memory out again at once.
std::shared_ptr<const void> hold(nb::object object, const Queue& queue = {});

}  // namespace ufkit::python
