// A stream callback cannot release an object: its deleter may call CUDA. So each waits in a list, behind an
// event. Later holds sweep the list, and so does a thread that lives only while the list is not empty.
#include "arrays/holding.hpp"

#include <algorithm>
#include <list>

#include "core/src/cuda/runtime.hpp"

namespace ufkit::python {
namespace {

struct Waiting {
  Queue queue;
  std::shared_ptr<void> mark;
  nb::object object;
};

/// The GIL guards both. The list is never destroyed, since neither CUDA nor Python can be called by then.
std::list<Waiting>& waiting = *new std::list<Waiting>;
bool has_sweeper = false;

void release_finished() {
  // Set aside first, because releasing an object may run code that comes back here.
  std::list<Waiting> finished;
  std::vector<Queue> busy;
  for (auto next = waiting.begin(); next != waiting.end();) {
    const auto entry = next++;
    if (std::ranges::find(busy, entry->queue) != busy.end()) continue;
    if (detail::cuda::runtime().has_passed(entry->mark.get())) {
      finished.splice(finished.end(), waiting, entry);
    } else {
      busy.push_back(entry->queue);
    }
  }
}

void release_after_work(nb::object object, const Queue& queue) {
  const nb::error_scope keep_pending_exception;
  try {
    release_finished();
    waiting.push_back({queue, detail::cuda::runtime().mark(queue), std::move(object)});
    if (has_sweeper) return;
    from_package("_sweeper", "start")(nb::cpp_function([] {
      release_finished();
      return has_sweeper = !waiting.empty();
    }));
    has_sweeper = !waiting.empty();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The device is broken, or Python is ending.
  }
}

}  // namespace

std::shared_ptr<const void> hold(nb::object object, const Queue& queue) {
  return {object.release().ptr(), [queue](PyObject* held) {
            if (!nb::is_alive()) return;
            const PyGILState_STATE state = take_gil_by(PyGILState_Ensure);
            if (queue.device().is_cpu()) {
              Py_DECREF(held);
            } else {
              release_after_work(nb::steal(held), queue);
            }
            PyGILState_Release(state);
          }};
}

}  // namespace ufkit::python
