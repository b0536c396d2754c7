#include "core/src/fusion/cpu_program.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/src/array/memory.hpp"
#include "core/src/cpu/casts.hpp"
#include "core/src/cpu/gather.hpp"
#include "ufkit/sdk/detail/cpu_guard.hpp"

namespace ufkit::detail {
namespace {

constexpr std::int64_t cache_line = 64;
/// What the slots and constants may take of the level-1 cache, beside the operands that stream through it.
constexpr std::int64_t working_bytes = 16 << 10;
/// From the first, a call for each step costs little beside its work. Past the second, nothing is gained.
constexpr std::int64_t shortest_block = 256;
constexpr std::int64_t longest_block = 2048;

}  // namespace

/// Gives each value a place, and reuses a slot once its value has been read for the last time.
class CpuProgram::Scheduler {
 public:
  Scheduler(const Program& program, CpuProgram& target)
      : program_(program),
        target_(target),
        places_(program.values.size()),
        last_reads_(program.values.size()) {}

  /// Returns the constants, in the order of their places.
  std::vector<Scalar> schedule() {
    std::vector<Scalar> constants;
    for (std::size_t value = 0; value < places_.size(); ++value) {
      const auto& [dtype, constant] = program_.values[value];
      places_[value] = {constant ? Place::Kind::constant : Place::Kind::operand,
                        constant ? constants.size() : value, dtype};
      if (constant) constants.push_back(*constant);
    }
    for (std::size_t step = 0; step < program_.steps.size(); ++step) {
      for (const std::size_t input : program_.steps[step].inputs) {
        last_reads_[input] = step;
        if (input < program_.input_count) last_read_of_inputs_ = step;
      }
    }
    for (const std::size_t output : program_.outputs) {
      last_reads_[output] = program_.steps.size();
      if (output >= program_.input_count || places_[output].kind == Place::Kind::slot) continue;
      const Place input = std::exchange(places_[output], new_slot(places_[output].dtype));
      add(nullptr, {input, places_[output]});
    }
    for (std::size_t step = 0; step < program_.steps.size(); ++step) add_step(step);
    for (std::size_t i = 0; i < program_.outputs.size(); ++i) {
      const Place from = places_[program_.outputs[i]];
      if (from.kind != Place::Kind::operand || from.index != output_place(i).index)
        add(nullptr, {from, output_place(i)});
    }
    return constants;
  }

 private:
  Place output_place(std::size_t output) const {
    return {Place::Kind::operand, program_.input_count + output,
            program_.values[program_.outputs[output]].dtype};
  }

  Place new_slot(DType dtype) {
    if (free_.empty()) return {Place::Kind::slot, target_.slot_count_++, dtype};
    const std::size_t index = free_.back();
    free_.pop_back();
    return {Place::Kind::slot, index, dtype};
  }

  void release(std::size_t value) {
    const Place& place = places_[value];
    if (place.kind == Place::Kind::slot && std::ranges::count(free_, place.index) == 0)
      free_.push_back(place.index);
  }

  void add_step(std::size_t position) {
    const Program::Step& step = program_.steps[position];
    std::vector<Place> places;
    for (const std::size_t input : step.inputs) places.push_back(places_[input]);
    // A loop may write over the very elements that it reads, which needs one type for both.
    const DType written = program_.values[step.outputs[0]].dtype;
    const auto may_share = [&](std::size_t input) {
      return step.outputs.size() == 1 && places_[input].dtype == written;
    };
    for (const std::size_t input : step.inputs) {
      if (last_reads_[input] == position && may_share(input)) release(input);
    }
    for (const std::size_t output : step.outputs) {
      // An output may be an input's memory, so it is written only once the inputs have been read.
      const auto listed = std::ranges::find(program_.outputs, output);
      const bool is_direct = listed != program_.outputs.end() && position >= last_read_of_inputs_;
      places_[output] = is_direct ? output_place(listed - program_.outputs.begin())
                                  : new_slot(program_.values[output].dtype);
      places.push_back(places_[output]);
    }
    for (const std::size_t input : step.inputs) {
      if (last_reads_[input] == position && !may_share(input)) release(input);
    }
    for (const std::size_t output : step.outputs) {
      if (last_reads_[output] <= position) release(output);
    }
    add(step.ufunc ? &step : nullptr, std::move(places));
  }

  void add(const Program::Step* step, std::vector<Place> places) {
    Instruction added{
        step, step == nullptr ? nullptr : step->ufunc->bind(step->loop).cpu.map, std::move(places), {}, {}};
    for (const Place& place : added.places) {
      added.strides.push_back(facts(place.dtype).size);
      added.dtypes += type_char(place.dtype);
    }
    target_.instructions_.push_back(std::move(added));
  }

  const Program& program_;
  CpuProgram& target_;
  std::vector<Place> places_;
  std::vector<std::size_t> last_reads_;
  std::size_t last_read_of_inputs_ = 0;
  std::vector<std::size_t> free_;
};

CpuProgram::CpuProgram(const Program& program) {
  const std::vector<Scalar> constants = Scheduler(program, *this).schedule();
  std::int64_t widest = 1;
  for (const Program::Value& value : program.values) widest = std::max(widest, facts(value.dtype).size);
  const auto blocks =
      std::max<std::int64_t>(1, static_cast<std::int64_t>(slot_count_) + std::ssize(constants));
  block_ =
      std::clamp(working_bytes / (blocks * widest) / cache_line * cache_line, shortest_block, longest_block);
  slot_bytes_ = block_ * widest;
  constants_ = allocate(slot_bytes_ * std::ssize(constants), MemoryKind::host, {});
  char* next = static_cast<char*>(constants_.get());
  for (const Scalar& constant : constants) {
    cpu::gather({static_cast<char*>(const_cast<void*>(constant.data())), 0, 0},
                std::exchange(next, next + slot_bytes_), {1, block_}, facts(constant.dtype()).size);
  }
}

ufkit_status CpuProgram::run(const ufkit_plan& plan, const ufkit_host& host) const {
  alignas(cache_line) std::array<char, 2 * working_bytes> on_stack;
  const std::int64_t bytes = slot_bytes_ * static_cast<std::int64_t>(slot_count_);
  const std::shared_ptr<void> on_heap =
      bytes > std::ssize(on_stack) ? allocate(bytes, MemoryKind::host, {}) : nullptr;
  char* const slots = on_heap ? static_cast<char*>(on_heap.get()) : on_stack.data();

  std::array<char*, UFKIT_MAX_OPERANDS> data;
  std::array<ufkit_param, UFKIT_MAX_PARAMS> params;
  std::int64_t count = 0;
  std::uint64_t failure = UFKIT_NO_FAILURE;
  ufkit_plan piece = plan;
  piece.shape = &count;
  piece.data = data.data();
  piece.params = params.data();
  piece.error_slot = plan.error_slot == nullptr ? nullptr : &failure;

  // Each step fetches its share of the next block.
  const bool is_large = plan.shape[0] >= cpu::worth_prefetching;
  const std::int64_t share = block_ / std::ssize(instructions_) + 1;
  for (std::int64_t begin = 0; begin < plan.shape[0]; begin += block_) {
    count = std::min(block_, plan.shape[0] - begin);
    std::int64_t fetched = begin + block_;
    for (const auto& [step, map, places, strides, dtypes] : instructions_) {
      for (int i = 0; is_large && i < plan.input_count + plan.output_count; ++i)
        cpu::prefetch(plan.data[i], fetched * plan.strides[i], share * plan.strides[i]);
      fetched += share;
      for (std::size_t i = 0; i < places.size(); ++i) {
        const auto [kind, index, dtype] = places[i];
        data[i] = kind == Place::Kind::operand
                      ? plan.data[index] + begin * strides[i]
                      : (kind == Place::Kind::slot ? slots : static_cast<char*>(constants_.get())) +
                            index * slot_bytes_;
      }
      if (step == nullptr) {
        cpu::cast(places[0].dtype, data[0], places[1].dtype, data[1], count);
        continue;
      }
      step->read_params(plan.params, params.data());
      piece.input_count = static_cast<std::int32_t>(step->inputs.size());
      piece.output_count = static_cast<std::int32_t>(step->outputs.size());
      piece.strides = strides.data();
      piece.dtypes = dtypes.data();
      if (const ufkit_status status = map(&piece, &host); status.code != UFKIT_OK) return status;
      if (failure != UFKIT_NO_FAILURE)
        sdk::detail::lower_slot(plan.error_slot, std::exchange(failure, UFKIT_NO_FAILURE) +
                                                     UFKIT_FAILURE(begin, step->error_offset));
    }
  }
  return {UFKIT_OK, nullptr};
}

}  // namespace ufkit::detail
