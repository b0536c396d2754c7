#include "core/src/methods/fold.hpp"

#include <cstring>

#include "core/src/cpu/folds.hpp"
#include "core/src/dispatch/host.hpp"

namespace ufkit::detail {
namespace {

/// One launch a step, so any types will do.
void fold_by_steps(const Operation& operation, const Fold& work) {
  Block total = work.start == nullptr ? Block{} : *work.start;
  for (std::int64_t step = 0; step < work.lines.length(); ++step) {
    const Block next = work.keeps_steps ? work.result.at(step) : work.result;
    if (total.data == nullptr) {
      operation.copy(next, work.lines.at(0));
    } else {
      operation.apply(total, work.lines.at(step), next);
    }
    total = next;
  }
}

bool cuda_takes(const Operation& operation, const Block& lines) {
  const ufkit_entry_points& code = operation.loop().code;
  const char* casts = (code.flags & UFKIT_FOLDS_CAST) == 0 || code.casts == nullptr ? nullptr : code.casts[1];
  return is_aligned_for(lines.view(), operation.queue()) &&
         (lines.dtype == operation.result_type() ||
          (casts != nullptr && std::strchr(casts, type_char(lines.dtype)) != nullptr));
}

}  // namespace

bool has_own_folds(const Operation& operation) {
  return operation.is_uniform() && operation.loop().code.reduce != nullptr &&
         operation.loop().code.scan != nullptr;
}

void fold(const Operation& operation, const Fold& work) {
  const DType dtype = operation.result_type();
  if (!operation.is_uniform() || work.result.dtype != dtype ||
      !(operation.on_cpu() || has_own_folds(operation))) {
    fold_by_steps(operation, work);
    return;
  }
  if (!operation.on_cpu() && !cuda_takes(operation, work.lines)) {
    const Block cast = work.keeps_steps ? work.result : work.lines.allocate_like(dtype, operation.queue());
    operation.copy(cast, work.lines);
    fold(operation, {work.start, cast, work.result, work.keeps_steps, work.may_reorder});
    return;
  }
  const Block firsts = work.lines.at(0);
  const Block results = work.keeps_steps ? work.result.at(0) : work.result;
  const View start = work.start == nullptr ? View{.dtype = dtype, .is_constant = true} : work.start->view();
  Plan batch = operation.plan(firsts.shape, {start, firsts.view(), results.view()});
  if (work.start == nullptr) batch.constants = 0;
  const FoldLines lines{work.lines.length(), work.lines.step(), work.keeps_steps ? work.result.step() : 0,
                        work.keeps_steps, work.may_reorder};
  if (operation.on_cpu()) {
    cpu::fold(operation.loop(), batch, lines);
  } else {
    call_fold(operation.loop(), batch, lines, operation.queue());
  }
}

}  // namespace ufkit::detail
