/* ufkit/abi.h as it first stood, without its comments. Never update it: it stands for every plugin already
 * built. */
#ifndef PLAIN_FROZEN_ABI_H
#define PLAIN_FROZEN_ABI_H

#include <stdint.h>

#define UFKIT_ABI_VERSION 1

#define UFKIT_MAX_OPERANDS 64
#define UFKIT_MAX_DIMS 64

#define UFKIT_OK 0
#define UFKIT_FAILED 1
#define UFKIT_OUT_OF_MEMORY 2
#define UFKIT_DEVICE_FAILED 3

typedef struct ufkit_status {
  int32_t code;
  const char* message;
} ufkit_status;

#define UFKIT_ISA_BASELINE 0
#define UFKIT_ISA_AVX2 1
#define UFKIT_ISA_AVX512 2

typedef struct ufkit_host ufkit_host;
struct ufkit_host {
  uint32_t struct_size;
  int32_t cpu_isa;
  int32_t thread_count;
  int32_t device;
  int32_t multiprocessor_count;
  int32_t compute_capability;
  void (*parallel_for)(int64_t count, void (*task)(void* context, int64_t index), void* context);
  void* (*scratch)(const ufkit_host* host, uint64_t bytes);
  void (*parallel_range)(int64_t count, int64_t probe,
                         void (*task)(void* context, int64_t begin, int64_t end), void* context);
  int32_t (*run_together)(int64_t count, void (*task)(void* context, int64_t index), void* context);
};

typedef union ufkit_param {
  int64_t integer;
  double real;
} ufkit_param;

#define UFKIT_MAX_PARAMS 16

#define UFKIT_NO_FAILURE UINT64_MAX
#define UFKIT_FAILURE(index, code) ((uint64_t)(index) << 8 | (uint64_t)(code))

typedef struct ufkit_plan {
  uint32_t struct_size;
  int32_t input_count;
  int32_t output_count;
  int32_t ndim;
  const int64_t* shape;
  char* const* data;
  const int64_t* strides;
  const char* dtypes;
  uint64_t constants;
  const uint8_t* mask;
  const int64_t* mask_strides;
  void* stream;
  const ufkit_param* params;
  uint64_t* error_slot;
  int64_t index_origin;
  const int64_t* index_strides;
  int32_t dim_count;
  const int64_t* dims;
  const int32_t* core_ndims;
  const int64_t* core_shapes;
  const int64_t* core_strides;
  int64_t scratch_count;
  int64_t scratch_limit;
} ufkit_plan;

#define UFKIT_TAKES_STRIDES 1U
#define UFKIT_TAKES_MASK 2U
#define UFKIT_TAKES_CONSTANTS 4U

typedef struct ufkit_entry_points {
  uint32_t struct_size;
  uint32_t flags;
  ufkit_status (*map)(const ufkit_plan* plan, const ufkit_host* host);
  const char* const* casts;
} ufkit_entry_points;

typedef struct ufkit_loop {
  uint32_t struct_size;
  const char* ufunc;
  const char* types;
  const char* kernel;
  const ufkit_entry_points* cpu;
  const ufkit_entry_points* cuda;
  const char* signature;
  const char* params;
  const char* errors;
  const char* scratch;
  const char* team;
} ufkit_loop;

typedef struct ufkit_plugin {
  uint32_t struct_size;
  uint32_t abi_version;
  uint64_t loop_count;
  const ufkit_loop* const* loops;
} ufkit_plugin;

__attribute__((visibility("default"))) const ufkit_plugin* ufkit_plugin_entry(void);

#endif
