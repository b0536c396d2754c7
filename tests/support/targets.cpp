#include "support/targets.hpp"

#include <cstdlib>

#include "core/src/cpu/isa.hpp"

namespace ufkit::test {

Ufunc test_ufunc(std::string_view name) {
  static const auto* const registry = new Registry({test_plugin_folder()});
  return registry->find(name);
}

bool select_cpu_isa(std::string_view name) {
  const int level = detail::cpu::parse_isa(name);
  detail::cpu::cap_isa(level);
  return detail::cpu::isa() == level;
}

void OnTarget::SetUp() {
  if (GetParam() != "cuda") {
    if (!select_cpu_isa(GetParam())) GTEST_SKIP() << "NOT RUN: this processor lacks " << GetParam();
    return;
  }
  if (const auto reason = why_no_cuda()) {
    ASSERT_EQ(std::getenv("UFKIT_REQUIRE_GPU"), nullptr) << "a GPU is required, but " << *reason;
    GTEST_SKIP() << "NOT RUN: " << *reason;
  }
  queue_ = Queue::of(Device::cuda());
}

void OnTarget::TearDown() {
  queue_.synchronize();
  detail::cpu::cap_isa(detail::cpu::detected_isa());
}

}  // namespace ufkit::test
