#include <iostream>
#include <ufkit/ufkit.hpp>

int main() {
  const auto log2 = ufkit::ufunc("log2");
  const auto x = ufkit::asarray(std::vector{1.F, 2.F, 8.F}, ufkit::Queue::best());  // CUDA, else the CPU
  const auto y = log2(x);
  log2(x.slice({ufkit::Slice{.step = -1}}), {.out = y});
  for (const float value : y.to_vector<float>()) std::cout << value << ' ';  // 3 1 0
}
