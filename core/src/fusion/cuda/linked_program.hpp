// A program as one CUDA kernel: glue compiled at run time, and linked with the LTO-IR of its steps' plugins.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/src/fusion/program.hpp"
#include "ufkit/abi.h"

namespace ufkit::detail {

/// Thread-safe. It borrows the program, and makes no CUDA call and opens nothing until it is used.
class LinkedProgram {
 public:
  explicit LinkedProgram(const Program& program);
  LinkedProgram(const LinkedProgram&) = delete;
  LinkedProgram& operator=(const LinkedProgram&) = delete;
  ~LinkedProgram();

  /// Why it cannot run as one kernel on a GPU of that compute capability, as the end of a sentence for users;
  /// or nothing. It builds the dense kernel, or finds it in a cache, and needs no GPU or driver.
  std::optional<std::string> obstacle(int compute_capability) const;

  /// As the `map` of a loop that takes strides, a mask and constants, and does no casts. The device is
  /// current. If there is an obstacle it returns nothing and queues no work, which is cheap the next time.
  std::optional<ufkit_status> launch(const ufkit_plan& plan, const ufkit_host& host) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace ufkit::detail
