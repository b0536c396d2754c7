// One loop of a fused ufunc, with entry points as a plugin's has.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "core/src/fusion/typing.hpp"

namespace ufkit::detail {

/// Thread-safe. It borrows the expression.
class FusedLoop {
 public:
  FusedLoop(const Expression& expression, Typing typing);
  FusedLoop(const FusedLoop&) = delete;
  FusedLoop& operator=(const FusedLoop&) = delete;
  ~FusedLoop();

  const Typing& typing() const { return typing_; }

  /// Throws DeviceError, in the name of the first step that has no code for it.
  void require(DeviceKind device) const;

  /// The rest open the steps' libraries, and so may throw PluginError.
  const LoopCode& code() const;
  /// As `code`, to be asked only which devices it has: for a loop that needs lowering.
  const LoopCode& devices() const;
  const Program& program() const;
  /// Why its steps would run one after another on such a GPU, if they would.
  std::optional<std::string> cuda_obstacle(int compute_capability) const;

 private:
  struct Runners;

  const Runners& runners() const;

  const Expression& expression_;
  Typing typing_;
  mutable std::mutex mutex_;
  mutable std::optional<LoopCode> code_;
  mutable std::unique_ptr<const Runners> runners_;
  /// Set once both are.
  mutable std::atomic<bool> is_ready_{false};
};

}  // namespace ufkit::detail
