// New outputs from the caller's allocator.
#include "support/checks.hpp"
#include "support/targets.hpp"

namespace ufkit::test {
namespace {

UFKIT_SUITE_ON_TARGETS(Allocators);

TEST_P(Allocators, AreAskedForEachNewOutputInTheLayoutWanted) {
  const Array x = array<float>({1, 2, 4, 8, 16, 32}).reshape({2, 3}).transpose();
  const Array mantissas = empty_like(x);
  Array offered = empty({3, 2}, DType::int32, queue());
  std::vector<OutputRequest> requests;
  const Allocator allocator = [&](OutputRequest request) {
    requests.push_back(std::move(request));
    return offered;
  };
  const Results results =
      test_ufunc("frexp").call({x}, {.out = {mantissas, std::nullopt}, .allocator = allocator});

  ASSERT_EQ(requests.size(), 1);
  EXPECT_EQ(requests[0].index, 1);
  EXPECT_EQ(requests[0].strides, (Strides{4, 12}));
  EXPECT_EQ(requests[0].queue, queue());
  EXPECT_EQ(results[1].data(), offered.data());
  EXPECT_EQ(values(offered), (Doubles{1, 4, 2, 5, 3, 6}));
}

TEST_P(Allocators, MayDecline) {
  const Array y =
      ufunc("log2")(array<float>({8}), {.allocator = [](const OutputRequest&) { return std::nullopt; }});
  EXPECT_EQ(values(y), Doubles{3});
}

TEST_P(Allocators, ServeResultsThatReturnToTheHost) {
  const Array offered = zeros({2});
  const auto allocator = [&](const OutputRequest& request) { return offered.to_device(request.queue); };
  ufunc("log2")(asarray(std::vector{2., 8.}), {.queue = queue(), .allocator = allocator});
  EXPECT_EQ(values(offered), (Doubles{1, 3}));
}

TEST_P(Allocators, MayUseAnotherQueueOfTheDevice) {
  const Queue other = Queue::create(queue().device());
  const auto allocator = [&](const OutputRequest& request) {
    return zeros(request.shape, request.dtype, other);
  };
  const Array y = ufunc("log2")(array<float>({8}), {.allocator = allocator});
  EXPECT_EQ(y.queue(), other);
  EXPECT_EQ(values(y), Doubles{3});
}

TEST_P(Allocators, ThatGiveTheWrongArrayAreRefused) {
  const auto call_with = [&](const Array& offered) {
    ufunc("log")(array<float>({1, 2}), {.allocator = [&](const OutputRequest&) { return offered; }});
  };
  EXPECT_ERROR(call_with(empty({1}, DType::float32, queue())), ValueError, "float32 (2,)", "float32 (1,)");
  EXPECT_ERROR(call_with(empty({2}, DType::float16, queue())), ValueError, "gave float16");
  EXPECT_ERROR(call_with(empty({}, DType::float32, queue()).broadcast_to({2})), ValueError, "read-only");
}

}  // namespace
}  // namespace ufkit::test
