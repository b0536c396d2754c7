// Runs `products` and `rotate` on the rows of one (3, n) array, with the rows of another as the outputs.
#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string>
#include <ufkit/ufkit.hpp>

namespace {

using Triple = std::array<double, 3>;

Triple products(const Triple& v) { return {v[0] * v[1], v[1] * v[2], v[2] * v[0]}; }

Triple rotate(const Triple& v) {
  return {.2 * v[0] + .3 * v[1] + .4 * v[2], .8 * v[0] + .5 * v[1] + .1 * v[2],
          .3 * v[0] + .6 * v[1] + .8 * v[2]};
}

/// Exact in float32. The periods are prime, so that a misplaced element shows.
Triple input_at(std::int64_t i) {
  return {static_cast<double>(i % 1009 + 1), static_cast<double>(i % 1013 + 2),
          static_cast<double>(i % 1019 + 3)};
}

template <class T>
ufkit::Array make_inputs(std::int64_t n, const ufkit::Queue& queue) {
  const ufkit::Array host = ufkit::empty({3, n}, ufkit::dtype_of<T>);
  T* const data = static_cast<T*>(host.data());
  for (std::int64_t i = 0; i < n; ++i) {
    const Triple input = input_at(i);
    for (int row = 0; row < 3; ++row) data[row * n + i] = static_cast<T>(input[row]);
  }
  return host.to_device(queue);
}

template <class T>
void check(const std::string& name, const ufkit::Array& outputs, Triple (*reference)(const Triple&)) {
  const ufkit::Array host = outputs.to_device(ufkit::Device::cpu());
  outputs.queue().synchronize();
  const T* const data = static_cast<const T*>(host.data());
  const std::int64_t n = host.shape()[1];
  for (std::int64_t i = 0; i < n; ++i) {
    const Triple expected = reference(input_at(i));
    for (int row = 0; row < 3; ++row) {
      const double error = std::abs(data[row * n + i] - expected[row]);
      if (error <= 4 * std::numeric_limits<T>::epsilon() * expected[row]) continue;
      throw std::runtime_error(name + " is wrong at (" + std::to_string(row) + ", " + std::to_string(i) +
                               ")");
    }
  }
}

/// The best of a few calls. The first also loads the library and touches the outputs' pages.
double time_call(const ufkit::Ufunc& function, const ufkit::Array& in, const ufkit::Array& out) {
  double best = std::numeric_limits<double>::infinity();
  for (int round = 0; round < 5; ++round) {
    const auto start = std::chrono::steady_clock::now();
    function.call({in.slice({0}), in.slice({1}), in.slice({2})},
                  {.out = {out.slice({0}), out.slice({1}), out.slice({2})}});
    out.queue().synchronize();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

template <class T>
void run(const ufkit::Namespace& plugin, std::int64_t n) {
  const ufkit::Array in = make_inputs<T>(n, ufkit::Queue::best());
  const ufkit::Array out = ufkit::empty_like(in);
  for (const auto& [name, reference] : {std::pair{"products", &products}, std::pair{"rotate", &rotate}}) {
    const double seconds = time_call(plugin.ufunc(name), in, out);
    check<T>(name, out, reference);
    const double gigabytes = 1e-9 * static_cast<double>(in.nbytes() + out.nbytes());
    std::cout << name << ' ' << to_string(in.dtype()) << " on " << to_string(in.device()) << ", n = " << n
              << ": correct, " << std::fixed << std::setprecision(1) << gigabytes / seconds << " GB/s\n";
  }
}

std::int64_t parse_length(const std::string& text) {
  std::int64_t n = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), n);
  if (error != std::errc() || end != text.data() + text.size() || n < 1)
    throw std::invalid_argument("n must be a positive 64-bit integer, not '" + text + "'");
  return n;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc > 2) throw std::invalid_argument("too many arguments; usage: products [n]");
    const std::int64_t n = argc == 2 ? parse_length(argv[1]) : 100'000'000;
    const ufkit::Namespace plugin = ufkit::load(UFKIT_EXAMPLE_PLUGINS "/products.json");
    run<float>(plugin, n);
    run<double>(plugin, n);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "products: " << error.what() << '\n';
    return 1;
  }
}
