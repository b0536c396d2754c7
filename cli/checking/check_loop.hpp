// Everything that is tried on one loop.
#pragma once

#include "checking/judging/findings.hpp"
#include "checking/requests.hpp"
#include "checking/supervisor.hpp"

namespace ufkit::cli::checking {

/// What the loop does wrong is in the verdict, unless it brings the process down.
Verdict check_loop(const Subject& subject, const CheckRequest& request, Activity& activity);

}  // namespace ufkit::cli::checking
