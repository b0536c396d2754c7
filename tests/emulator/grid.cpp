// A block's threads are fibers. One fiber runs thread after thread until a barrier holds it, so a kernel
// without barriers costs next to nothing for its threads.
#include <sanitizer/common_interface_defs.h>
#include <ucontext.h>

#include <utility>
#include <vector>

#include "emulator/machine.hpp"

dim3 threadIdx;  // NOLINT(readability-identifier-naming)
dim3 blockIdx;   // NOLINT(readability-identifier-naming)

namespace emulator {
namespace {

struct Fiber {
  static constexpr std::size_t stack_bytes = 512 << 10;

  ucontext_t context{};
  const void* stack = nullptr;
  std::size_t size = 0;
};

struct Scheduler {
  const std::function<void()>* kernel = nullptr;
  unsigned threads = 0;
  unsigned next_thread = 0;
  Fiber host;
  Fiber* running = nullptr;
  std::vector<Fiber*> idle;
  std::vector<Fiber*> at_barrier;
};

Scheduler& scheduler() {
  static auto* const only = new Scheduler;
  return *only;
}

/// Tells AddressSanitizer of the new stack, and learns the host thread's from it.
void arrive(void* fake_stack) {
  Fiber& host = scheduler().host;
  const bool came_from_host = scheduler().running != &host;
  __sanitizer_finish_switch_fiber(fake_stack, came_from_host ? &host.stack : nullptr,
                                  came_from_host ? &host.size : nullptr);
}

/// Not swapcontext, which the sanitizer intercepts to forget all it knows of the stack.
void switch_to(Fiber& target) {
  Fiber& self = *std::exchange(scheduler().running, &target);
  void* fake_stack = nullptr;
  volatile bool resumed = false;
  getcontext(&self.context);
  if (!resumed) {
    resumed = true;
    __sanitizer_start_switch_fiber(&fake_stack, target.stack, target.size);
    setcontext(&target.context);
  }
  arrive(fake_stack);
}

[[noreturn]] void serve() {
  arrive(nullptr);
  for (Scheduler& state = scheduler();;) {
    while (state.next_thread < state.threads) {
      threadIdx.x = state.next_thread++;
      (*state.kernel)();
    }
    state.idle.push_back(state.running);
    switch_to(state.host);
  }
}

Fiber* new_fiber() {
  auto* stack = new char[Fiber::stack_bytes];
  auto* fiber = new Fiber{.stack = stack, .size = Fiber::stack_bytes};
  getcontext(&fiber->context);
  fiber->context.uc_stack = {stack, 0, Fiber::stack_bytes};
  makecontext(&fiber->context, serve, 0);
  return fiber;
}

Fiber& idle_fiber() {
  auto& idle = scheduler().idle;
  if (idle.empty()) return *new_fiber();
  Fiber* fiber = idle.back();
  idle.pop_back();
  return *fiber;
}

}  // namespace

void run_grid(unsigned blocks, unsigned threads, const std::function<void()>& kernel) {
  Scheduler& state = scheduler();
  state.kernel = &kernel;
  state.threads = threads;
  state.running = &state.host;
  for (unsigned block = blocks; block-- > 0;) {
    blockIdx.x = block;
    for (state.next_thread = 0; state.next_thread < threads;) switch_to(idle_fiber());
    while (!state.at_barrier.empty()) {
      for (Fiber* fiber : std::exchange(state.at_barrier, {})) switch_to(*fiber);
    }
  }
}

}  // namespace emulator

void __syncthreads() {
  auto& state = emulator::scheduler();
  const dim3 thread = threadIdx;
  state.at_barrier.push_back(state.running);
  emulator::switch_to(state.host);
  threadIdx = thread;
}
