// add by layout, and its reductions. A goal is a percentage of the copy on an H200.
#include "bench/harness.hpp"

namespace ufkit::bench {
namespace {

using Reshape = Array (*)(const Array&);

Array whole(const Array& x) { return x; }
Array flat(const Array& x) { return x.reshape({-1}); }

class Rows {
 public:
  explicit Rows(Target target) : target_(std::move(target)), side_(target_.is_cuda() ? 16384 : 4096) {}

  void add_binary(const std::string& name, double goal, Reshape left, Reshape right,
                  DType dtype = DType::float32) const {
    add_row("add/" + name, goal, dtype, [=](const Array& square) {
      const Array x = left(square);
      const Array y = right(square.copy());
      const Array out = empty(x.shape(), x.dtype(), x.queue());
      return Work{[=, sum = ufunc("add")] { sum(x, y, {.out = out}); }, 2 * x.nbytes() + y.nbytes(),
                  x.size()};
    });
  }

  void add_reduce(const std::string& name, double goal, Reshape reshape, std::int64_t axis,
                  DType dtype = DType::float32) const {
    add_row("sum/" + name, goal, dtype, [=](const Array& square) {
      const Array x = reshape(square);
      const Array out = ufunc("add").reduce(x, {.axis = axis});
      return Work{[=, sum = ufunc("add")] { sum.reduce(x, {.axis = axis, .out = out}); },
                  x.nbytes() + out.nbytes(), x.size()};
    });
  }

  void add_accumulate(const std::string& name, double goal, Reshape reshape, std::int64_t axis) const {
    add_row("cumsum/" + name, goal, DType::float32, [=](const Array& square) {
      const Array x = reshape(square);
      return Work{
          [=, sum = ufunc("add"), out = empty_like(x)] { sum.accumulate(x, {.axis = axis, .out = out}); },
          2 * x.nbytes(), x.size()};
    });
  }

 private:
  void add_row(const std::string& name, double goal, DType dtype,
               const std::function<Work(const Array&)>& make) const {
    add(
        target_, name, [=, *this] { return make(sample({side_, side_}, dtype, target_.queue)); },
        target_.is_cuda() ? goal : 0);
  }

  Target target_;
  std::int64_t side_;
};

void add_all(const Target& target) {
  const Rows rows(target);
  const Reshape triples = [](const Array& x) {
    return flat(x).slice({Slice{0, x.size() / 3 * 3}}).reshape({-1, 3});
  };
  rows.add_binary("contiguous", 99, whole, whole);
  rows.add_binary("transposed", 90, whole, [](const Array& y) { return y.transpose(); });
  rows.add_binary("row", 92, whole, [](const Array& y) { return y.slice({0}); });
  rows.add_binary("column", 92, whole, [](const Array& y) { return y.slice({0, ellipsis, newaxis}); });
  rows.add_binary("triples", 85, triples, [](const Array& y) { return y.slice({0, Slice{0, 3}}); });
  rows.add_binary("uint8", 90, whole, whole, DType::uint8);

  rows.add_reduce("all", 97, flat, 0);
  rows.add_reduce("axis_0", 97, whole, 0);
  rows.add_reduce("axis_1", 97, whole, 1);
  rows.add_reduce("rows_of_4", 92, [](const Array& x) { return x.reshape({-1, 4}); }, 1);
  rows.add_reduce("triples_axis_0", 0, triples, 0);
  rows.add_reduce("float16", 0, flat, 0, DType::float16);
  rows.add_reduce("bool", 0, flat, 0, DType::bool_);

  rows.add_accumulate("flat", 61, flat, 0);
  rows.add_accumulate("axis_0", 60, whole, 0);
  rows.add_accumulate("axis_1", 80, whole, 1);
}

const Suite suite(add_all);

}  // namespace
}  // namespace ufkit::bench
