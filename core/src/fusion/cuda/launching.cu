#include "core/src/fusion/cuda/launching.hpp"
#include "ufkit/sdk/detail/cuda/launch.hpp"

namespace ufkit::detail {
namespace {

using namespace sdk::detail;

/// The plan with constants after its outputs, which no kernel reads, to make `Count` operands.
template <int Count>
class PaddedPlan : public ufkit_plan {
 public:
  explicit PaddedPlan(const ufkit_plan& plan) : ufkit_plan(plan) {
    const int given = input_count + output_count;
    std::fill(std::copy_n(data, given, data_.begin()), data_.end(), &unread_);
    std::fill(std::copy_n(dtypes, given, dtypes_.begin()), dtypes_.end(), 'B');
    std::fill_n(std::copy_n(strides, given * ndim, strides_.begin()), (Count - given) * ndim, 0);
    for (int i = given; i < Count; ++i) constants |= uint64_t{1} << i;
    output_count = Count - input_count;
    data = data_.data();
    dtypes = dtypes_.data();
    strides = strides_.data();
  }
  PaddedPlan(const PaddedPlan&) = delete;
  PaddedPlan& operator=(const PaddedPlan&) = delete;

  const std::array<char, Count>& type_characters() const { return dtypes_; }

 private:
  char unread_ = 0;
  std::array<char*, Count> data_;
  std::array<char, Count> dtypes_;
  std::array<int64_t, Count * UFKIT_MAX_DIMS> strides_;
};

template <class Arguments>
Kernel<Arguments> unlinked(KernelShape shape) {
  return {nullptr, shape.threads, shape.extent, shape.pack};
}

template <class Arguments>
void supply(Kernel<Arguments>& kernel, void* handle) {
  kernel.function = reinterpret_cast<void (*)(Arguments)>(handle);  // CUDA takes either
}

template <int Count>
cudaError_t launch_padded(const GlueLayout& layout, const ufkit_plan& given,
                          FunctionRef<void*(KernelKind)> kernel) {
  const PaddedPlan<Count> plan(given);
  const KernelShape dense = dense_shape(layout.facts);
  const KernelShape tiled = tiled_shape(layout.facts);
  Kernels<Count> kernels{plan.type_characters(), layout.param_count, unlinked<DenseArguments<Count>>(dense),
                         unlinked<GeneralArguments<Count>>(general_shape(layout.facts)),
                         unlinked<TiledArguments<Count>>(tiled)};
  for_each_piece<Count>({plan, plan.dtypes, layout.param_count}, most_per_launch,
                        decltype(TiledArguments<Count>::walk)::max_axes, [&](const Work& piece) {
                          if (dense.fits && suits_dense(piece, dense.pack)) {
                            supply(kernels.dense, kernel(KernelKind::dense));
                          } else if (tiled.fits && axis_to_tile(piece) >= 0) {
                            supply(kernels.tiled, kernel(KernelKind::tiled));
                          } else {
                            supply(kernels.general, kernel(KernelKind::general));
                          }
                          return true;
                        });
  return launch_all(kernels, plan);
}

}  // namespace

ufkit_status launch_glue(const GlueLayout& layout, const ufkit_plan& plan,
                         FunctionRef<void*(KernelKind)> kernel) {
  switch (padded_operand_count(layout.dtypes.size())) {
    case 4: return status_of(launch_padded<4>(layout, plan, kernel));
    case 16: return status_of(launch_padded<16>(layout, plan, kernel));
    default: return status_of(launch_padded<UFKIT_MAX_OPERANDS>(layout, plan, kernel));
  }
}

}  // namespace ufkit::detail
