#include "core/src/fusion/step_by_step.hpp"

#include "core/src/array/layout.hpp"
#include "core/src/array/state.hpp"
#include "core/src/dispatch/binding.hpp"
#include "core/src/methods/block.hpp"
#include "ufkit/creation.hpp"

namespace ufkit::detail {
namespace {

class StepRunner {
 public:
  StepRunner(const Program& program, const ufkit_plan& plan, const Queue& queue)
      : program_(program),
        plan_(plan),
        queue_(queue),
        shape_(plan.shape, plan.ndim),
        values_(program.values.size()),
        reads_left_(program.values.size()) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const auto& [dtype, constant] = program.values[i];
      if (constant) values_[i] = Block::of(*constant);
      if (i < program.input_count) values_[i] = operand(i);
    }
    for (const Program::Step& step : program.steps) {
      for (const std::size_t input : step.inputs) ++reads_left_[input];
    }
    for (const std::size_t output : program.outputs) ++reads_left_[output];
    if (plan.mask != nullptr)
      mask_ = View{reinterpret_cast<char*>(const_cast<std::uint8_t*>(plan.mask)),
                   DType::bool_,
                   shape_,
                   {plan.mask_strides, shape_.size()}};
  }

  void run() {
    for (const Program::Step& step : program_.steps) {
      run_step(step);
      for (const std::size_t input : step.inputs) {
        if (--reads_left_[input] == 0) values_[input] = {};
      }
    }
    // Outputs come last, and from temporaries, since each may be an input's memory.
    for (const std::size_t output : program_.outputs) {
      if (Block& value = values_[output]; !value.owner && !value.is_constant)
        value = value.copy_as(value.dtype, queue_);
    }
    for (std::size_t i = 0; i < program_.outputs.size(); ++i)
      copy_elements(operand(program_.input_count + i).view(), values_[program_.outputs[i]].view(), queue_,
                    mask_ ? &*mask_ : nullptr);
    if (failure_ != UFKIT_NO_FAILURE) {
      const Scalar word = Scalar::typed(failure_);
      copy_elements({reinterpret_cast<char*>(plan_.error_slot), DType::uint64}, Block::of(word).view(),
                    queue_);
    }
  }

 private:
  Block operand(std::size_t i) const {
    const bool is_constant = (plan_.constants >> i & 1) != 0;
    return Block::of({plan_.data[i],
                      DType{plan_.dtypes[i]},
                      shape_,
                      {plan_.strides + i * shape_.size(), shape_.size()},
                      is_constant});
  }

  void run_step(const Program::Step& step) {
    Views views;
    for (const std::size_t input : step.inputs) views.push_back(values_[input].view());
    for (const std::size_t output : step.outputs)
      views.push_back(
          (values_[output] = Block::allocate(shape_, program_.values[output].dtype, queue_)).view());
    if (!step.ufunc) {
      copy_elements(views[1], views[0], queue_);
      return;
    }
    if (mask_) views.push_back(*mask_);
    BoundLoop loop = bind(*step.ufunc, step.loop, DeviceKind::cuda);
    AbiParams params;
    step.read_params(plan_.params, params.data());
    loop.params = params.data();
    if (plan_.error_slot == nullptr || step.ufunc->errors(step.loop).empty()) {
      launch(simplify(shape_, as_span(views), step.inputs.size(), mask_.has_value()), loop, queue_);
    } else {
      launch_and_note_failure(step, loop, views);
    }
  }

  void launch_and_note_failure(const Program::Step& step, BoundLoop loop, const Views& views) {
    // A loop that takes no strides counts in the plan's order, and not in the caller's.
    const bool counts_itself = !loop.takes(UFKIT_TAKES_STRIDES);
    const Strides counting = dense_strides(shape_, DType::uint8, Order::C);
    const std::int64_t* strides = counts_itself ? counting.data() : plan_.index_strides;
    const Indexing indexing{
        {strides, strides + shape_.size()}, counts_itself ? 0 : plan_.index_origin, counts_itself};
    const Array slot = full({}, Scalar::typed<std::uint64_t>(UFKIT_NO_FAILURE), {}, queue_);
    loop.error_slot = static_cast<std::uint64_t*>(slot.data());
    launch(simplify(shape_, as_span(views), step.inputs.size(), mask_.has_value(), &indexing), loop, queue_);

    const auto failure = slot.item().as<std::uint64_t>();
    if (failure == UFKIT_NO_FAILURE) return;
    const auto counted = static_cast<std::int64_t>(failure >> 8);
    std::int64_t index = counts_itself ? plan_.index_origin : counted;
    for (std::size_t axis = 0; counts_itself && axis < shape_.size(); ++axis)
      index += counted / counting[axis] % shape_[axis] * plan_.index_strides[axis];
    failure_ = std::min(failure_, UFKIT_FAILURE(index, (failure & 0xff) + step.error_offset));
  }

  const Program& program_;
  const ufkit_plan& plan_;
  const Queue& queue_;
  Dims shape_;
  std::optional<View> mask_;
  std::vector<Block> values_;
  std::vector<int> reads_left_;
  std::uint64_t failure_ = UFKIT_NO_FAILURE;
};

}  // namespace

void run_step_by_step(const Program& program, const ufkit_plan& plan, const Queue& queue) {
  StepRunner(program, plan, queue).run();
}

}  // namespace ufkit::detail
