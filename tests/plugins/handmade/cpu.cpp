// Loops written by hand against the ABI. This one takes strides, and uses the host's threads and scratch.
#include "ufkit/abi.h"

ufkit_status subtract_on_cuda(const ufkit_plan* plan, const ufkit_host* host);

namespace {

struct Rows {
  const ufkit_plan* plan;
  float* scratch;

  float& element(int operand, int64_t row, int64_t column) const {
    const int64_t* strides = plan->strides + operand * plan->ndim;
    char* address = plan->data[operand] + column * strides[plan->ndim - 1];
    for (int axis = plan->ndim - 2; axis >= 0; row /= plan->shape[axis--])
      address += row % plan->shape[axis] * strides[axis];
    return *reinterpret_cast<float*>(address);
  }

  static void run(void* context, int64_t row) {
    const Rows& rows = *static_cast<Rows*>(context);
    const int64_t columns = rows.plan->shape[rows.plan->ndim - 1];
    float* line = rows.scratch + row * columns;
    for (int64_t i = 0; i < columns; ++i) line[i] = rows.element(0, row, i) - rows.element(1, row, i);
    for (int64_t i = 0; i < columns; ++i) rows.element(2, row, i) = line[i];
  }
};

ufkit_status subtract_on_cpu(const ufkit_plan* plan, const ufkit_host* host) {
  int64_t count = 1;
  for (int axis = 0; axis < plan->ndim; ++axis) count *= plan->shape[axis];
  Rows rows{plan, static_cast<float*>(host->scratch(host, count * sizeof(float)))};
  if (rows.scratch == nullptr) return {UFKIT_OUT_OF_MEMORY, "no scratch"};
  host->parallel_for(count / plan->shape[plan->ndim - 1], Rows::run, &rows);
  return {UFKIT_OK, nullptr};
}

const ufkit_entry_points cpu{sizeof cpu, UFKIT_TAKES_STRIDES, subtract_on_cpu, nullptr, nullptr, nullptr};
#ifdef UFKIT_PLUGIN_HAS_CUDA
const ufkit_entry_points cuda{sizeof cuda, 0, subtract_on_cuda, nullptr, nullptr, nullptr};
#else
const ufkit_entry_points cuda{};
#endif
const ufkit_loop loop{sizeof loop, "handmade_subtract", "ff->f", nullptr, &cpu, &cuda, {}, {}, {}, {}, {}};
const ufkit_loop* const loops[]{&loop};
const ufkit_plugin plugin{sizeof plugin, UFKIT_ABI_VERSION, 1, loops};

}  // namespace

const ufkit_plugin* ufkit_plugin_entry() { return &plugin; }
