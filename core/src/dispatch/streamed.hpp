// Launch, for a call on a GPU that has operands on the host.
#pragma once

#include "core/src/dispatch/failures.hpp"
#include "core/src/dispatch/launch.hpp"
#include "core/src/streaming/pipeline.hpp"

namespace ufkit::detail {

/// Queues a piece's work. The loop and the indexing are that piece's own.
using PieceLaunch = FunctionRef<void(const PieceOnDevice&, const BoundLoop&, const Indexing*)>;

/// `failures` must have been made for the CPU's queue and the whole batch, and gets the first of any piece.
void launch_streamed(Dims batch, std::span<const StreamedOperand> operands, const BoundLoop& loop,
                     const Failures& failures, const Queue& queue, PieceLaunch launch_piece);

}  // namespace ufkit::detail
