// The logarithms by function, dtype, size and layout. A goal is a percentage of the copy on an H200.
#include <cmath>
#include <map>

#include "bench/cuda_logs.hpp"
#include "bench/harness.hpp"

namespace ufkit::bench {
namespace {

const std::map<DType, double> goals{{DType::float16, 85}, {DType::bfloat16, 0},   {DType::float32, 97},
                                    {DType::float64, 96}, {DType::complex64, 95}, {DType::complex128, 82}};

Work call(const std::string& function, const Array& x, const Array& out) {
  return {[log = ufunc(function), x, out] { log(x, {.out = out, .dtype = out.dtype()}); },
          x.nbytes() + out.nbytes(), x.size()};
}

template <class T>
void standard_log(const Array& x, const Array& out) {
  const auto* first = static_cast<const T*>(x.data());
  std::transform(first, first + x.size(), static_cast<T*>(out.data()),
                 [](T value) { return std::log(value); });
}

Work platform_log(const Array& x, const Array& out) {
  Work work{.run = {}, .bytes = 2 * x.nbytes(), .elements = x.size()};
  static const std::map<DType, void (*)(const Array&, const Array&)> on_cpu{
      {DType::float32, standard_log<float>},
      {DType::float64, standard_log<double>},
      {DType::complex64, standard_log<std::complex<float>>},
      {DType::complex128, standard_log<std::complex<double>>}};
  work.run = [=, log = on_cpu.at(x.dtype())] { log(x, out); };
#ifdef UFKIT_BENCH_CUDA
  if (!x.device().is_cpu())
    work.run = [=] {
      launch_cuda_log(type_char(x.dtype()), x.data(), out.data(), x.size(), x.queue().stream());
    };
#endif
  return work;
}

void add_contiguous(const Target& target, DType dtype, std::int64_t size, double goal, bool with_platform) {
  const std::string suffix = '/' + std::string(to_string(dtype)) + '/' + std::to_string(size);
  const auto add_row = [&](const std::string& name,
                           const std::function<Work(const Array&, const Array&)>& make, double row_goal) {
    add(
        target, name + suffix,
        [=] {
          const Array x = sample({size}, dtype, target.queue);
          return make(x, zeros_like(x));
        },
        row_goal);
  };
  for (const std::string function : {"log", "log2", "log10"})
    add_row(function, std::bind_front(call, function), goal);
  if (with_platform && item_size(dtype) > 2)
    add_row(target.is_cuda() ? "cuda_log" : "std_log", platform_log, 0);
}

void add_layouts(const Target& target) {
  const std::int64_t side = target.is_cuda() ? 16384 : 4096;
  const auto add_row = [&](const std::string& name, DType from, DType to, double goal,
                           Array (*view)(const Array&)) {
    add(
        target, "log/" + name,
        [=] {
          const Array x = view(sample({side, side}, from, target.queue));
          return call("log", x, zeros(x.shape(), to, target.queue));
        },
        target.is_cuda() ? goal : 0);
  };
  constexpr DType single = DType::float32;
  const auto whole = [](const Array& x) { return x; };
  add_row("misaligned", single, single, 92, [](const Array& x) { return x.reshape({-1}).slice({Slice{1}}); });
  add_row("interior", single, single, 82,
          [](const Array& x) { return x.slice({Slice{1, -1}, Slice{1, -1}}); });
  add_row("transposed", single, single, 90, [](const Array& x) { return x.transpose(); });
  add_row("every_other", single, single, 0,
          [](const Array& x) { return x.slice({ellipsis, Slice{.step = 2}}); });
  add_row("short_rows", single, single, 0,
          [](const Array& x) { return x.reshape({-1, 4}).slice({ellipsis, Slice{0, 3}}); });
  add_row("int16_to_float32", DType::int16, single, 90, whole);
  add_row("int32_to_float64", DType::int32, DType::float64, 78, whole);
  add_row("float32_to_float64", single, DType::float64, 78, whole);
}

void add_all(const Target& target) {
  // One element: the time is the cost of a call.
  add(target, "call/with_out", [=] {
    const Array x = sample({1}, DType::float32, target.queue);
    return Work{[log = ufunc("log"), x, out = empty_like(x)] { log(x, {.out = out}); }, 8, 1};
  });
  add(target, "call/with_out_and_cast", [=] {
    const Array x = sample({1}, DType::int16, target.queue);
    return Work{
        [log = ufunc("log"), x, out = empty_like(x, {.dtype = DType::float32})] { log(x, {.out = out}); }, 6,
        1};
  });
  add(target, "call/allocating", [=] {
    return Work{[log = ufunc("log"), x = sample({1}, DType::float32, target.queue)] { log(x); }, 8, 1};
  });
  for (const auto& [dtype, goal] : goals) {
    add_contiguous(target, dtype, 32768, 0, target.name == "cpu1");
    const std::int64_t bytes = target.is_cuda() ? 1 << 30 : 1 << 26;
    add_contiguous(target, dtype, bytes / item_size(dtype), target.is_cuda() ? goal : 0, target.is_cuda());
  }
  // Around where threads start to pay, and where a GPU starts to fill.
  for (const std::int64_t size : {1 << 10, 1 << 13, 1 << 14, 1 << 16, 1 << 18, 1 << 20})
    add_contiguous(target, DType::float32, size, 0, false);
  add_layouts(target);
}

const Suite suite(add_all);

}  // namespace
}  // namespace ufkit::bench
