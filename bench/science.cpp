// The functions of examples/science. The CPU gets smaller shapes where a run would take seconds.
#include <cmath>
#include <numbers>
#include <random>

#include "bench/harness.hpp"

namespace ufkit::bench {
namespace {

using std::int64_t;
constexpr double pi = std::numbers::pi;

struct Noise {
  double low = -1;
  double high = 1;
  double nan_share = 0;
};

/// Uniform values. They repeat with a prime period, so that rows differ.
Array uniform(const Shape& shape, DType dtype, const Target& target, const Noise& noise = {}) {
  const Array flat = empty(shape, dtype, target.queue).reshape({-1});
  std::mt19937 random(std::lround(noise.high * 1000));
  std::uniform_real_distribution<double> value(noise.low, noise.high);
  std::bernoulli_distribution missing(noise.nan_share);
  std::vector<double> pattern(std::min<int64_t>(flat.size(), 1'000'003));
  for (double& number : pattern) number = missing(random) ? NAN : value(random);

  const Array block = asarray(pattern).astype(dtype).to_device(target.queue);
  const int64_t rest = flat.size() % block.size();
  flat.slice({Slice{rest}}).reshape({-1, block.size()}).assign(block);
  flat.slice({Slice{0, rest}}).assign(block.slice({Slice{0, rest}}));
  return flat.reshape(shape);
}

/// A call into outputs that exist already. Its elements are those of the largest operand.
Work call(const std::string& name, const std::vector<Input>& inputs, CallOptions options = {}) {
  static const Namespace examples = load(UFKIT_EXAMPLE_PLUGINS);
  const Ufunc function = examples.ufunc(name);
  Work work;
  const auto count = [&](const Array& operand) {
    work.bytes += operand.nbytes();
    work.elements = std::max(work.elements, operand.size());
  };
  for (const Input& input : inputs) {
    if (const auto* array = std::get_if<Array>(&input)) count(*array);
  }
  for (const Array& result : function.call(inputs, options)) {
    count(result);
    options.out.push_back(result);
  }
  work.run = [=] { function.call(inputs, options); };
  return work;
}

/// Such as "nan_moments/float32/4x25000000".
std::string label(const std::string& name, DType dtype, const Shape& shape) {
  std::string text = name + '/' + std::string(to_string(dtype));
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    text += (axis == 0 ? '/' : 'x') + std::to_string(shape[axis]);
  return text;
}

void add_geo_to_xyz(const Target& target, DType dtype) {
  const auto add_row = [&](const Shape& whole, const Shape& lon, const Shape& lat, const Shape& height) {
    add(target, label("geo_to_xyz", dtype, whole), [=] {
      return call("geo_to_xyz",
                  {uniform(lon, dtype, target, {-pi, pi}), uniform(lat, dtype, target, {-pi / 2, pi / 2}),
                   uniform(height, dtype, target, {0, 5e4}), 6378137.0, 1 / 298.257223563});
    });
  };
  const int64_t levels = target.is_cuda() ? 50 : 10;
  add_row({levels, 721, 1440}, {1440}, {721, 1}, {levels, 1, 1});
  add_row({16}, {16}, {16}, {16});
}

void add_kepler_solve(const Target& target) {
  constexpr DType dtype = DType::float64;
  const auto add_row = [&](const Shape& whole, const Shape& anomalies, const Shape& eccentricities) {
    add(target, label("kepler_solve", dtype, whole), [=] {
      return call("kepler_solve", {uniform(anomalies, dtype, target, {0, 2 * pi}),
                                   uniform(eccentricities, dtype, target, {0, 0.999})});
    });
  };
  const int64_t rows = target.is_cuda() ? 10'000 : 1000;
  add_row({rows * 1000}, {rows * 1000}, {rows * 1000});
  add_row({rows, 1000}, {rows, 1}, {1000});
}

void add_quat_rotate(const Target& target, DType dtype) {
  const auto add_row = [&](const std::string& name, const Shape& q, const Shape& v,
                           const CoreAxes& axes = {}) {
    add(
        target, label("quat_rotate", dtype, {}) + '/' + name,
        [=] {
          return call("quat_rotate", {uniform(q, dtype, target), uniform(v, dtype, target)}, {.axes = axes});
        },
        target.is_cuda() ? 60 : 0);
  };
  constexpr int64_t count = 10'000'000;
  add_row("pairs", {count, 4}, {count, 3});
  add_row("one_against_all", {4}, {count, 3});
  add_row("all_against_all", {3000, 1, 4}, {3000, 3});
  add_row("components_first", {4, count}, {3, count}, {{0}, {0}, {0}});
}

/// The same values in each shape: one huge core should take less than twice as long as many.
void add_nan_moments(const Target& target, DType dtype) {
  for (const Shape& shape : {Shape{100'000'000}, {4, 25'000'000}, {10'000, 10'000}}) {
    add(target, label("nan_moments", dtype, shape),
        [=] { return call("nan_moments", {uniform(shape, dtype, target, {1e4 - 1, 1e4 + 1, 0.1})}); });
  }
}

void add_quantile_grid(const Target& target, DType dtype) {
  const auto add_row = [&](const Shape& shape, int k) {
    add(target, label("quantile_grid", dtype, shape), [=] {
      const Array x = uniform(shape, dtype, target, {.nan_share = 0.1});
      x.slice({Slice{.step = 100}}).fill(NAN);
      return call("quantile_grid", {x}, {.params = {{"k", k}}, .scratch_limit = 64 << 20});
    });
  };
  add_row({target.is_cuda() ? 1'000'000 : 100'000, 51}, 9);
  add_row({target.is_cuda() ? 10'000 : 500, 10'000}, 100);
}

void add_rolling_mean(const Target& target, DType dtype) {
  const auto series = [=](const Shape& shape) { return uniform(shape, dtype, target, {.nan_share = 0.1}); };
  for (const Shape& shape : {Shape{100, 100'000}, {100'000, 1000}, {10'000'000}})
    add(target, label("rolling_mean", dtype, shape),
        [=] { return call("rolling_mean", {series(shape), 20}); });

  const Shape rows{100'000, 1000};
  add(target, label("rolling_mean", dtype, rows) + "/window_for_each_row", [=] {
    return call("rolling_mean", {series(rows), uniform({rows[0]}, DType::int32, target, {1, 41})});
  });
  const Shape days{3650, target.is_cuda() ? 180 : 18, 360};
  add(target, label("rolling_mean", dtype, days) + "/axis_0",
      [=] { return call("rolling_mean", {series(days), 20}, {.axis = 0}); });
}

void add_fir_decimate(const Target& target, DType dtype, DType tap_dtype) {
  const auto add_row = [&](const Shape& shape, int64_t taps, int step) {
    const std::string suffix = "/taps_" + std::to_string(taps) + "/step_" + std::to_string(step);
    add(target, label("fir_decimate", dtype, shape) + suffix, [=] {
      return call("fir_decimate", {sample(shape, dtype, target.queue), uniform({taps}, tap_dtype, target)},
                  {.params = {{"step", step}}});
    });
  };
  const int64_t rows = target.is_cuda() ? 3200 : 320;
  add_row({rows, 8192}, 129, 1);
  add_row({rows, 8192}, 129, 8);
  add_row({target.is_cuda() ? 10'000'000 : 500'000}, 1025, 1);
  add_row({rows, 100}, 1025, 1);
}

void add_all(const Target& target) {
  add_kepler_solve(target);
  for (const DType dtype : {DType::float32, DType::float64}) {
    add_geo_to_xyz(target, dtype);
    add_quat_rotate(target, dtype);
    add_nan_moments(target, dtype);
    add_quantile_grid(target, dtype);
    add_rolling_mean(target, dtype);
    add_fir_decimate(target, dtype, dtype);
  }
  add_fir_decimate(target, DType::complex64, DType::float32);
  add_fir_decimate(target, DType::complex128, DType::float64);
}

const Suite suite(add_all);

}  // namespace
}  // namespace ufkit::bench
