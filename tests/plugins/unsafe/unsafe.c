/* Loops that each break one rule of the ABI, for `ufkit check` to find. All but the last two mean to negate.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ufkit/abi.h"

#define COUNT plan->shape[0]
#define X ((float*)plan->data[0])
#define Y ((float*)plan->data[1])

static void negate(const ufkit_plan* plan, int64_t begin, int64_t end) {
  for (int64_t i = begin; i < end; ++i) Y[i] = -X[i];
}

/* For the loops that take strides. If heedless, it reads a reversed input forwards. */
static void negate_all(const ufkit_plan* plan, int axis, char* x, char* y, int is_heedless) {
  for (int64_t i = 0; i < plan->shape[axis]; ++i) {
    const int64_t backwards = is_heedless && plan->strides[axis] < 0;
    char* from = x + (backwards ? plan->shape[axis] - 1 - i : i) * plan->strides[axis];
    char* to = y + i * plan->strides[plan->ndim + axis];
    if (axis + 1 < plan->ndim) {
      negate_all(plan, axis + 1, from, to, is_heedless);
    } else {
      *(float*)to = -*(float*)from;
    }
  }
}

#define BODY(name, takes, ...)                                               \
  static ufkit_status name(const ufkit_plan* plan, const ufkit_host* host) { \
    (void)host;                                                              \
    __VA_ARGS__;                                                             \
    return (ufkit_status){UFKIT_OK, NULL};                                   \
  }                                                                          \
  static const ufkit_entry_points name##_code = {                            \
      .struct_size = sizeof(ufkit_entry_points), .flags = takes, .map = name};

BODY(sound, 0, negate(plan, 0, COUNT))
BODY(chatty, 0, negate(plan, 0, COUNT); if (COUNT == 1) puts("hello"))
BODY(overruns, 0, negate(plan, 0, (COUNT + 3) / 4 * 4))
BODY(underruns, 0, negate(plan, -1, COUNT))
BODY(skips_tail, 0, negate(plan, 0, COUNT / 4 * 4))
BODY(wrong_tail, 0, negate(plan, 0, COUNT); if (COUNT % 16 == 13) Y[COUNT - 1] = 42)
BODY(writes_input, 0, negate(plan, 0, COUNT); X[0] = Y[0])
BODY(reads_output, 0, for (int64_t i = 0; i < COUNT; ++i) Y[i] -= X[i])
BODY(clears_first, 0, for (int64_t i = 0; i < COUNT; ++i) Y[i] = 0; negate(plan, 0, COUNT))
BODY(assumes_alignment, 0, negate(plan, 0, COUNT); if ((uintptr_t)X % 16 != 0) Y[0] = 42)
BODY(wrong_on_avx2, 0, negate(plan, 0, COUNT); if (host->cpu_isa == UFKIT_ISA_AVX2) Y[0] = 42)
BODY(ignores_mask, UFKIT_TAKES_STRIDES | UFKIT_TAKES_MASK,
     negate_all(plan, 0, plan->data[0], plan->data[1], 0))
BODY(ignores_direction, UFKIT_TAKES_STRIDES, negate_all(plan, 0, plan->data[0], plan->data[1], 1))
BODY(crashes, 0, negate(plan, 0, COUNT); if (COUNT == 17) abort())
BODY(exits, 0, (void)plan; exit(0))
BODY(hangs, 0, (void)plan; pause())
BODY(gives_up, 0, if (COUNT > 0) return (ufkit_status){UFKIT_FAILED, "<b>no\033luck</b>"})
BODY(signals_last, 0, negate(plan, 0, COUNT);
     for (int64_t i = 0; i < COUNT;
          ++i) if (X[i] < 0 && plan->error_slot) * plan->error_slot = UFKIT_FAILURE(i, 1))
/* It may leave an element that signals unwritten. */
BODY(
    signals_first, 0, for (int64_t i = COUNT - 1; i >= 0; --i) {
      if (!(X[i] < 0)) {
        Y[i] = -X[i];
      } else if (plan->error_slot) {
        *plan->error_slot = UFKIT_FAILURE(i, 1);
      }
    })
/* (n)->() */
BODY(skips_empty_cores, 0,
     for (int64_t i = 0; i < COUNT && plan->dims[0] > 0; ++i) Y[i] = X[i * plan->dims[0]])
BODY(gpu_only, 0, (void)plan)

#define LOOP(name, ...) \
  &(const ufkit_loop) { .struct_size = sizeof(ufkit_loop), .ufunc = #name, .types = "f->f", __VA_ARGS__ }
#define ON_CPU(name) LOOP(name, .cpu = &name##_code)

static const ufkit_loop* const loops[] = {
    ON_CPU(sound),
    ON_CPU(chatty),
    ON_CPU(overruns),
    ON_CPU(underruns),
    ON_CPU(skips_tail),
    ON_CPU(wrong_tail),
    ON_CPU(writes_input),
    ON_CPU(reads_output),
    ON_CPU(clears_first),
    ON_CPU(assumes_alignment),
    ON_CPU(wrong_on_avx2),
    ON_CPU(ignores_mask),
    ON_CPU(ignores_direction),
    ON_CPU(crashes),
    ON_CPU(exits),
    ON_CPU(hangs),
    ON_CPU(gives_up),
    LOOP(signals_last, .cpu = &signals_last_code, .errors = "negative"),
    LOOP(signals_first, .cpu = &signals_first_code, .errors = "negative"),
    LOOP(skips_empty_cores, .cpu = &skips_empty_cores_code, .signature = "(n)->()"),
    LOOP(gpu_only, .cuda = &gpu_only_code),
};

const ufkit_plugin* ufkit_plugin_entry(void) {
  static const ufkit_plugin plugin = {sizeof(ufkit_plugin), UFKIT_ABI_VERSION,
                                      sizeof loops / sizeof(ufkit_loop*), loops};
  return &plugin;
}
