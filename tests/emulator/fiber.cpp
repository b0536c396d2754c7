// Only a fiber's start uses ucontext, whose switches are system calls. The compiler's own jump does the rest,
// which AddressSanitizer does not intercept, so it is told of each change of stack.
#include "emulator/fiber.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t size);
extern "C" void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom,
                                                std::size_t* old_size);
// NOLINTEND(readability-identifier-naming)

namespace emulator {
namespace {

constexpr std::size_t stack_bytes = 256 << 10;

Fiber* current = nullptr;
std::array<void*, 5> host_place;
const void* host_stack = nullptr;
std::size_t host_stack_bytes = 0;

[[noreturn, gnu::noinline]] void jump(void** place) { __builtin_longjmp(place, 1); }

[[gnu::noinline]] void make_context(ucontext_t& context, char* stack, void (*start)()) {
  getcontext(&context);
  context.uc_stack = {stack, 0, stack_bytes};
  makecontext(&context, start, 0);
}

}  // namespace

Fiber::Fiber(void (*body)()) : body_(body), stack_(new char[stack_bytes]) {
  make_context(first_, stack_, start);
}

Fiber* Fiber::running() { return current; }

void Fiber::start() {
  __sanitizer_finish_switch_fiber(nullptr, &host_stack, &host_stack_bytes);
  current->has_started_ = true;
  current->body_();
}

void Fiber::resume() {
  current = this;
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, stack_, stack_bytes);
  if (__builtin_setjmp(host_place.data()) == 0) {
    if (!has_started_) setcontext(&first_);
    jump(suspended_.data());
  }
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

void Fiber::suspend() {
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, host_stack, host_stack_bytes);
  if (__builtin_setjmp(current->suspended_.data()) == 0) jump(host_place.data());
  __sanitizer_finish_switch_fiber(fake_stack, &host_stack, &host_stack_bytes);
}

}  // namespace emulator
