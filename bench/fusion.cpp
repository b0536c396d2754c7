// Chains of ufuncs, fused and step by step. Both count only the bytes that a single pass must move.
#include <numbers>

#include "bench/harness.hpp"

namespace ufkit::bench {
namespace {

const auto decibels = [](const auto& x, const auto& y) { return 10 * ufunc("log10")(x * x + y * y); };

/// Kilometres from one place, with all angles in radians.
const auto haversine = [](const auto& latitude, const auto& longitude) {
  const auto rise = ufunc("sin")((latitude - 0.9) * 0.5);
  const auto run = ufunc("sin")((longitude - 0.2) * 0.5);
  const auto chord = rise * rise + std::cos(0.9) * ufunc("cos")(latitude) * run * run;
  return 12742 * ufunc("arcsin")(ufunc("sqrt")(chord));
};

const auto log_likelihood = [](const auto& x, const auto& sigma) {
  const auto z = (x - 1.5) / sigma;
  return -0.5 * z * z - ufunc("log")(sigma) - 0.5 * std::log(2 * std::numbers::pi);
};

template <class Chain>
void add_chain(const Target& target, const std::string& name, Chain chain, double goal = 0) {
  const auto prepare = [=](bool is_fused) {
    const Array x = sample({target.is_cuda() ? 1 << 28 : 1 << 24}, DType::float32, target.queue);
    const Array y = x.copy();
    Work work{[=] { chain(x, y); }, 3 * x.nbytes(), x.size()};
    if (is_fused) work.run = [=, fused = fuse(chain), out = empty_like(x)] { fused(x, y, {.out = out}); };
    return work;
  };
  add(target, "fused/" + name, [=] { return prepare(true); }, target.is_cuda() ? goal : 0);
  add(target, "unfused/" + name, [=] { return prepare(false); });
}

void add_all(const Target& target) {
  add_chain(target, "decibels", decibels, 98);
  add_chain(target, "haversine", haversine);
  add_chain(target, "log_likelihood", log_likelihood);
}

const Suite suite(add_all);

}  // namespace
}  // namespace ufkit::bench
