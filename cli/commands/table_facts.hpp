// What `list` and `show` both say of a ufunc. None of it opens a library.
#pragma once

#include "commands/json.hpp"
#include "ufkit/ufunc_info.hpp"

namespace ufkit::cli {

Json table_facts(const UfuncInfo& ufunc);

/// Whether any of its loops has errors.
bool can_fail(const UfuncInfo& ufunc);

}  // namespace ufkit::cli
