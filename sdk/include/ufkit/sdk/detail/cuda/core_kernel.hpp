// The kernel of a gufunc: each thread is one member of one core's team.
#pragma once

#include "ufkit/sdk/detail/core_loop.hpp"
#include "ufkit/sdk/detail/cuda/grid_team.hpp"
#include "ufkit/sdk/detail/cuda/walk.hpp"

namespace ufkit::sdk::detail {

template <int Count, int Axes>
struct CoreArguments {
  uint32_t threads;
  uint32_t team_size;
  /// Neighbouring threads are members of one team, or with `across_batch` have one rank in neighbouring
  /// teams. This divides by the team's size, or else by the number of cores.
  Divider fastest;
  bool across_batch;
  char* meetings;
  char* scratch;
  int64_t scratch_bytes;
  int64_t scratch_count;
  CoreGeometry<Axes> geometry;
  CallArguments call;
  Walk<Count> walk;  // over the batch
};

UFKIT_FN constexpr int core_block(TeamKind team) { return team == TeamKind::collective ? team_block : 128; }

/// `__restrict__` lets the compiler load every input before the body's first store.
template <class L, class... Ins>
UFKIT_DEVICE_FN int run_member(const CoreArguments<L::operand_count, L::axis_count>& arguments,
                               GridMembers members, char* scratch, const Group<char*, L::operand_count>& data,
                               InputAddress<Ins> __restrict__... inputs) {
  return L::template run<false>(members, arguments.geometry, L::Spec::read(arguments.call.params), scratch,
                                arguments.scratch_count, data, inputs...);
}

template <class L, class... Ins>
UFKIT_DEVICE_FN void run_thread(const CoreArguments<L::operand_count, L::axis_count>& arguments,
                                Operands<Ins...> /*inputs*/) {
  uint32_t core = block_index() * core_block(L::team_kind) + thread_index();
  if (core >= arguments.threads) return;
  GridMembers members{0, 1, nullptr};
  if constexpr (L::team_kind != TeamKind::serial) {
    const uint32_t fastest = arguments.fastest.peel(core);
    members = {arguments.across_batch ? core : fastest, arguments.team_size, nullptr};
    if (arguments.across_batch) core = fastest;
    if (L::team_kind == TeamKind::collective && members.size > team_block) {
      members.meeting =
          arguments.meetings + int64_t{core} * (members.size / team_block + 1) * meeting_slot_bytes;
    }
  }

  const auto addresses = arguments.walk.locate(core);
  Group<char*, L::operand_count> data;
  UFKIT_UNROLL
  for (int i = 0; i < L::operand_count; ++i) {
    // With global_pointer here, nvcc 13.0 never finishes optimising some bodies.
    data[i] = reinterpret_cast<char*>(addresses[i]);
#if defined(__CUDA_ARCH__)
    __builtin_assume(__isGlobal(data[i]));
#endif
  }
  const int code = run_member<L, Ins...>(
      arguments, members, arguments.scratch + core * arguments.scratch_bytes, data, data[Ins::index]...);
  if (code != 0) arguments.call.report(arguments.walk.locate_index(core), code);
}

template <class L>
UFKIT_KERNEL(core_block(L::team_kind))
core_kernel(UFKIT_KERNEL_PARAMETER CoreArguments<L::operand_count, L::axis_count> arguments) {
  run_thread<L>(arguments, typename L::Inputs{});
}

}  // namespace ufkit::sdk::detail
