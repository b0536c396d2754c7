// A stack of its own, for a GPU thread that has to wait.
#pragma once

#include <ucontext.h>

#include <array>
#include <cstddef>

namespace emulator {

/// Never destroyed: the scheduler reuses them.
class Fiber {
 public:
  /// `body` must never return.
  explicit Fiber(void (*body)());

  /// From the host thread: runs it until it suspends.
  void resume();
  /// From the fiber that is running.
  static void suspend();
  static Fiber* running();

 private:
  static void start();

  void (*body_)();
  char* stack_;
  ucontext_t first_{};
  bool has_started_ = false;
  std::array<void*, 5> suspended_{};
};

}  // namespace emulator
