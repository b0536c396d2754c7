// How a fused kernel calls a loop of a plugin that was compiled apart from it. It is no part of the stable
// ABI: change the number in the name with anything below.
//
// The loop's blob is a fatbin of LTO-IR, and its symbol is a function
//
//   extern "C" __device__ int symbol(void* const* operands, const void* params);
//
// `operands` points at one element of each input and then each output, and `params` at UFKIT_MAX_PARAMS
// values laid out as ufkit_param is. It returns the code that the body signalled, or zero.
#pragma once

/// A blob's name is this, and then the version of nvcc, such as "13.0".
#define UFKIT_DETAIL_STEP_CONVENTION "ufkit-step-1/cuda-"

#define UFKIT_DETAIL_TEXT(tokens) #tokens
#define UFKIT_DETAIL_VERSION_TEXT(major, minor) UFKIT_DETAIL_TEXT(major) "." UFKIT_DETAIL_TEXT(minor)

#if defined(__CUDACC_VER_MAJOR__)
#define UFKIT_DETAIL_STEP_BLOB_NAME \
  UFKIT_DETAIL_STEP_CONVENTION UFKIT_DETAIL_VERSION_TEXT(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__)
#else
#define UFKIT_DETAIL_STEP_BLOB_NAME UFKIT_DETAIL_STEP_CONVENTION "0.0"
#endif
