// Capturing a CUDA graph as a user's program would, with a runtime of its own.
#pragma once

#include <functional>

#include "ufkit/queue.hpp"

namespace ufkit::test {

/// Captures what `work` queues, in CUDA's strictest mode, and returns what launches it. Throws
/// std::runtime_error if the capture was spoilt.
std::function<void()> capture(const Queue& queue, const std::function<void()>& work);

}  // namespace ufkit::test
