// Random calls against a naive loop. Operands are random views of byte buffers, and whole buffers are
// compared, so a write outside an output fails too.
#include <complex>
#include <random>

#include "support/checks.hpp"
#include "support/small_chunks.hpp"
#include "support/targets.hpp"

namespace ufkit::test {
namespace {

UFKIT_SUITE_ON_TARGETS(RandomCalls);

using Bytes = std::vector<uint8_t>;

struct Operand {
  std::size_t buffer = 0;
  DType dtype{};
  int64_t offset = 0;
  Shape shape{};
  Strides strides{};

  /// Of the element at a flat position in the call's shape.
  int64_t offset_at(const Shape& call_shape, int64_t position) const {
    int64_t at = offset;
    for (std::size_t back = 1; back <= shape.size(); ++back) {
      const int64_t size = call_shape[call_shape.size() - back];
      if (shape[shape.size() - back] > 1) at += position % size * strides[shape.size() - back];
      position /= size;
    }
    return at;
  }
};

/// A call of a two-input function that subtracts.
class Trial {
 public:
  Trial(unsigned seed, const Ufunc& ufunc) : random_(seed), ufunc_(ufunc) {
    shape_ = pick<Shape>({{},
                          {between(0, 40)},
                          {between(1000, 9000)},
                          {between(1, 90), between(1, 90)},
                          {between(2, 5), 4 * between(64, 300)},
                          {between(300, 900), between(2, 4)},
                          {between(1, 3), between(16, 70), between(16, 40)},
                          {between(1, 6), between(0, 6), between(1, 6), between(1, 6)}});
    tidy_ = chance(3);
    loop_ = pick(ufunc.loops()).inputs[0];
    out_ = make_operand(any_dtype(), shape_);
    for (Operand& input : inputs_)
      input = chance(5) && !shape_.empty() ? overlapping(out_) : make_operand(any_dtype(), broadcastable());
    if (chance(3)) mask_ = make_operand(DType::bool_, broadcastable());
    if (chance(6)) constant_ = static_cast<int>(between(0, 1));
  }

  /// If it `streams`, most of the operands are on the host.
  void check(const Queue& queue, bool streams) {
    std::vector<Array> memory;
    memory.reserve(buffers_.size());
    for (const Bytes& bytes : buffers_)
      memory.push_back(asarray(bytes, streams && !chance(4) ? Queue::cpu() : queue));
    const auto view = [&](const Operand& operand) {
      return wrap(static_cast<char*>(memory[operand.buffer].data()) + operand.offset, operand.dtype,
                  operand.shape, {.strides = operand.strides, .queue = memory[operand.buffer].queue()});
    };
    const auto input = [&](int i) { return constant_ == i ? Input(constant) : Input(view(inputs_[i])); };
    ufunc_(input(0), input(1),
           {.out = view(out_),
            .where = mask_ ? std::optional(view(*mask_)) : std::nullopt,
            .dtype = loop_,
            .casting = Casting::unsafe,
            .queue = streams ? std::optional(queue) : std::nullopt});
    const std::vector<Bytes> expected = naive();
    for (std::size_t i = 0; i < memory.size(); ++i)
      ASSERT_TRUE(memory[i].to_vector<uint8_t>() == expected[i]) << describe();
  }

 private:
  static constexpr int8_t constant = 9;

  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random_() % (most - least + 1));
  }
  bool chance(int one_in) { return between(1, one_in) == 1; }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[random_() % choices.size()];
  }

  DType any_dtype() { return chance(3) ? static_cast<DType>("?bBhHiIlLeEfdFD"[between(0, 14)]) : loop_; }

  Shape broadcastable() {
    if (!chance(3)) return shape_;
    Shape shape(shape_.begin() + between(0, std::ssize(shape_)), shape_.end());
    for (int64_t& size : shape) size = chance(3) ? 1 : size;
    return shape;
  }

  Operand make_operand(DType dtype, const Shape& shape) {
    const int64_t size = item_size(dtype);
    Operand operand{buffers_.size(), dtype, 0, shape, Strides(shape.size())};
    std::vector<std::size_t> axes(shape.size());
    std::iota(axes.rbegin(), axes.rend(), 0);
    if (chance(3)) std::ranges::shuffle(axes, random_);
    int64_t extent = size;
    for (const std::size_t axis : axes) {
      if (!tidy_ && chance(5)) extent += size * between(1, 3);
      const bool reversed = !tidy_ && chance(6);
      operand.strides[axis] = reversed ? -extent : extent;
      if (reversed) operand.offset += extent * std::max<int64_t>(shape[axis] - 1, 0);
      extent *= std::max<int64_t>(shape[axis], 1);
    }
    const int64_t shift = tidy_ ? 0 : pick<int64_t>({0, 0, size, between(1, 15)});
    operand.offset += shift;
    // Small whole numbers, exact in every type, with two spare for `overlapping`.
    Bytes& bytes = buffers_.emplace_back(shift + extent + 2 * size);
    const int64_t most = dtype == DType::bool_ ? 1 : 100;
    for (int64_t at = shift; at < std::ssize(bytes); at += size) {
      const std::complex<double> value(static_cast<double>(between(0, most)),
                                       most > 1 ? static_cast<double>(between(0, 9)) : 0);
      std::memcpy(&bytes[at], Scalar(value).astype(dtype).data(), size);
    }
    return operand;
  }

  Operand overlapping(Operand operand) {
    operand.offset += item_size(operand.dtype) * between(0, 2);
    if (chance(3) && operand.shape[0] > 0) {
      operand.offset += operand.strides[0] * (operand.shape[0] - 1);
      operand.strides[0] *= -1;
    }
    if (chance(4) && operand.shape.back() > 0) operand.shape.back() = 1;
    return operand;
  }

  std::vector<Bytes> naive() const {
    std::vector<Bytes> after = buffers_;
    const int64_t count = std::accumulate(shape_.begin(), shape_.end(), int64_t{1}, std::multiplies());
    for (int64_t position = 0; position < count; ++position) {
      const auto read = [&](const Operand& operand) {
        return Scalar(operand.dtype, &buffers_[operand.buffer][operand.offset_at(shape_, position)]);
      };
      if (mask_ && !read(*mask_).as<bool>()) continue;
      const auto input = [&](int i) {
        return (constant_ == i ? Scalar(constant) : read(inputs_[i]))
            .astype(loop_)
            .as<std::complex<double>>();
      };
      const std::complex<double> difference = input(0) - input(1);
      const Scalar exact = kind_of(loop_) < DTypeKind::floating
                               ? Scalar::typed(static_cast<int64_t>(difference.real()))
                               : Scalar(difference);
      std::memcpy(&after[out_.buffer][out_.offset_at(shape_, position)],
                  exact.astype(loop_).astype(out_.dtype).data(), item_size(out_.dtype));
    }
    return after;
  }

  std::string describe() const {
    std::ostringstream text;
    text << "loop " << to_string(loop_) << ", constant " << constant_;
    for (const Operand& operand :
         {inputs_[0], inputs_[1], out_, mask_.value_or(Operand{.dtype = DType::bool_})}) {
      text << "\n  buffer " << operand.buffer << " + " << operand.offset << ": " << to_string(operand.dtype)
           << ' ' << to_string(operand.shape) << " by " << to_string(operand.strides);
    }
    return text.str();
  }

  std::mt19937 random_;
  const Ufunc& ufunc_;
  Shape shape_;
  /// Without gaps or misalignment, so that the dense, packed and tiled paths get their share.
  bool tidy_ = false;
  DType loop_{};
  std::vector<Bytes> buffers_;
  std::array<Operand, 2> inputs_;
  Operand out_;
  std::optional<Operand> mask_;
  int constant_ = -1;
};

void check_trials(std::string_view name, unsigned count, const Queue& queue, bool streams = false) {
  const Ufunc ufunc = test_ufunc(name);
  for (unsigned seed = 0; seed < count * trial_factor(); ++seed) {
    ASSERT_NO_FATAL_FAILURE(Trial(seed, ufunc).check(queue, streams)) << "seed " << seed;
  }
}

TEST_P(RandomCalls, MatchANaiveLoopThroughTheSdk) { check_trials("subtract", 600, queue()); }

TEST_P(RandomCalls, MatchANaiveLoopThroughHandWrittenLoops) {
  check_trials("handmade_subtract", 150, queue());
  if (!on_cuda()) check_trials("plain_subtract", 150, queue());
}

UFKIT_SUITE_ON_CUDA(RandomStreamedCalls);

TEST_P(RandomStreamedCalls, MatchANaiveLoop) {
  const SmallChunks chunks(8192);
  check_trials("subtract", 200, queue(), true);
  check_trials("handmade_subtract", 50, queue(), true);
}

}  // namespace
}  // namespace ufkit::test
