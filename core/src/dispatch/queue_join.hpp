// Ordering one queue's work with others'.
#pragma once

#include <algorithm>
#include <vector>

#include "core/src/cuda/runtime.hpp"
#include "ufkit/errors.hpp"
#include "ufkit/queue.hpp"

namespace ufkit::detail {

/// Work queued while this lives comes after what the added queues held, and before what they get later,
/// including the freeing of their arrays.
class QueueJoin {
 public:
  explicit QueueJoin(Queue queue) : queue_(std::move(queue)) {}
  QueueJoin(const QueueJoin&) = delete;
  QueueJoin& operator=(const QueueJoin&) = delete;

  ~QueueJoin() {
    try {
      for (const Queue& other : others_) other.wait_for(queue_);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a broken device fails its next call too
    }
  }

  void add(const Queue& other) {
    if (other == queue_ || std::ranges::find(others_, other) != others_.end()) return;
    // Captured work runs when its graph is launched, and whoever launches it gives it its order.
    if (cuda::is_capturing(queue_) && !cuda::is_capturing(other)) return;
    queue_.wait_for(other);
    others_.push_back(other);
  }

 private:
  Queue queue_;
  std::vector<Queue> others_;
};

}  // namespace ufkit::detail
