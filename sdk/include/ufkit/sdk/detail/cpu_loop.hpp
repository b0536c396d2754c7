// A loop's CPU code: one contiguous loop for each instruction set. The host adds threads, strides, casts and
// masks through cache-sized buffers, so nothing more is instantiated.
//
// The wide versions are functions with a target attribute, in a file built for the baseline. Whatever is not
// inlined into them is therefore baseline code, and the linker has no AVX-512 copy to merge by mistake.
#pragma once

#include <cstdio>
#include <exception>

#include "ufkit/abi.h"
#include "ufkit/sdk/detail/loop.hpp"

namespace ufkit::sdk::detail {

// The vectoriser gives up on whole structs, so these move their fields one by one.
template <class T>
UFKIT_FN T load_element(const char* data, int64_t i) {
  if constexpr (is_complex<T>) {
    const auto* parts = reinterpret_cast<const typename T::value_type*>(data);
    return {parts[2 * i], parts[2 * i + 1]};
  } else if constexpr (is_half<T>) {
    return T::from_bits(reinterpret_cast<const uint16_t*>(data)[i]);
  } else if constexpr (is_same<T, bool>) {
    return data[i] != 0;  // NumPy lets any byte stand in a bool array
  } else {
    return reinterpret_cast<const T*>(data)[i];
  }
}

template <class T>
UFKIT_FN void store_element(char* data, int64_t i, T value) {
  if constexpr (is_complex<T>) {
    auto* parts = reinterpret_cast<typename T::value_type*>(data);
    parts[2 * i] = value.re;
    parts[2 * i + 1] = value.im;
  } else if constexpr (is_half<T>) {
    reinterpret_cast<uint16_t*>(data)[i] = value.bits;
  } else {
    reinterpret_cast<T*>(data)[i] = value;
  }
}

template <int Count>
struct ElementAccess {
  const Group<char*, Count>& data;
  int64_t i;

  template <int Index, class T>
  UFKIT_FN T operator()(Operand<Index, T> /*input*/) const {
    return load_element<T>(data[Index], i);
  }
  template <int Index, class T>
  UFKIT_FN void operator()(Operand<Index, T> /*output*/, T value) const {
    store_element(data[Index], i, value);
  }
};

template <class L>
UFKIT_FN void run_contiguous(char* const* operands, int64_t count) {
  // A private copy, which no store to an output could be changing.
  Group<char*, L::operand_count> data;
  __builtin_memcpy(&data, operands, sizeof data);
  // An output is the same elements as an input, or apart from it.
#if defined(__clang__)
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
  for (int64_t i = 0; i < count; ++i) {
    const ElementAccess<L::operand_count> access{data, i};
    L::apply(access, access);
  }
}

using ContiguousLoop = void (*)(char* const* operands, int64_t count);

template <class L>
void run_baseline(char* const* operands, int64_t count) {
  run_contiguous<L>(operands, count);
}

#if defined(__x86_64__)

template <class L>
[[gnu::target("avx2,fma,f16c,bmi,bmi2")]] void run_avx2(char* const* operands, int64_t count) {
  run_contiguous<L>(operands, count);
}

template <class L>
[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw,avx512cd,fma,f16c,bmi,bmi2")]] void run_avx512(
    char* const* operands, int64_t count) {
  run_contiguous<L>(operands, count);
}

#endif

/// The widest version that `isa` allows. None wider than `Widest` is instantiated.
template <class L, int Widest = UFKIT_ISA_AVX512>
ContiguousLoop choose_contiguous([[maybe_unused]] int isa) {
#if defined(__x86_64__)
  if constexpr (Widest >= UFKIT_ISA_AVX512) {
    if (isa >= UFKIT_ISA_AVX512) return run_avx512<L>;
  }
  if constexpr (Widest >= UFKIT_ISA_AVX2) {
    if (isa >= UFKIT_ISA_AVX2) return run_avx2<L>;
  }
#endif
  return run_baseline<L>;
}

/// No exception may cross the C boundary.
[[gnu::noinline]] inline ufkit_status run_guarded(ContiguousLoop loop, const ufkit_plan& plan) noexcept {
  try {
    loop(plan.data, plan.shape[0]);
    return {UFKIT_OK, nullptr};
  } catch (const std::exception& error) {
    static thread_local char message[256];
    std::snprintf(message, sizeof message, "%s", error.what());
    return {UFKIT_FAILED, message};
  } catch (...) {
    return {UFKIT_FAILED, "it threw something that is no std::exception"};
  }
}

template <class L>
ufkit_status map_on_cpu(const ufkit_plan* plan, const ufkit_host* host) {
  return run_guarded(choose_contiguous<L>(host->cpu_isa), *plan);
}

template <class L>
inline constexpr ufkit_entry_points cpu_entry_points{sizeof(ufkit_entry_points), 0, map_on_cpu<L>, nullptr};

}  // namespace ufkit::sdk::detail
