// A body's last argument, if its table gives the ufunc `params`, `errors` or `scratch`.
#pragma once

#include "ufkit/sdk/views.hpp"

namespace ufkit {

/// One of the table's `errors`.
struct Failure {
  int code;
};

/// `Spec` is generated from the table, so a body takes this as `auto call` or as a template parameter.
template <class Spec>
struct Call {
  /// A member for each of the table's `params`, of its type.
  typename Spec::Params params;
  /// A Failure for each of this loop's `errors`.
  typename Spec::Errors errors;
  /// This core's workspace: contiguous, uninitialised, and shared by its team.
  Out<typename Spec::Scratch, 1> scratch;
  /// The code signalled so far, or zero. The SDK owns it.
  int* signalled;

  /// It does not return from the body. Of several failures in one element or core, the first listed is kept.
  UFKIT_FN void fail(Failure failure) const {
    *signalled = *signalled != 0 && *signalled < failure.code ? *signalled : failure.code;
  }
};

}  // namespace ufkit
