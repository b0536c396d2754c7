// A CPU call with `out` never reaches the heap. This program counts by standing in for glibc's allocator.
#include <gtest/gtest.h>

#include <atomic>
#include <cerrno>

#include "ufkit/ufkit.hpp"

namespace {

std::atomic<int> allocations{0};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_memalign(std::size_t alignment, std::size_t bytes);

void* malloc(std::size_t bytes) noexcept {
  ++allocations;
  return __libc_malloc(bytes);
}

int posix_memalign(void** data, std::size_t alignment, std::size_t bytes) noexcept {
  ++allocations;
  *data = __libc_memalign(alignment, bytes);
  return *data == nullptr ? ENOMEM : 0;
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

namespace ufkit::test {
namespace {

/// The first call may load the plugin, resolve, and start threads.
template <class Call>
int allocations_of(Call call) {
  call();
  const int before = allocations;
  call();
  return allocations - before;
}

TEST(CpuCalls, WithOutAllocateNothing) {
  const Ufunc log = ufunc("log");
  for (const int64_t side : {1000, 30, 1}) {
    const Array x = ones({side, side}, DType::float32);
    const Array integers = ones({side, side}, DType::int16).transpose();
    const Array mask = ones({side}, DType::bool_);
    const Array out = empty_like(x);
    EXPECT_EQ(allocations_of([&] { log(x, {.out = out}); }), 0);
    EXPECT_EQ(allocations_of([&] { log(out, {.out = out}); }), 0);
    EXPECT_EQ(allocations_of([&] { log(2.0, {.out = out}); }), 0);
    EXPECT_EQ(allocations_of([&] { log(integers, {.out = out, .where = mask}); }), 0);
    EXPECT_GT(allocations_of([&] { log(x); }), 0);
  }
}

}  // namespace
}  // namespace ufkit::test
