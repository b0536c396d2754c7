// A compiler's pages of templates, as one line in the author's terms.
#pragma once

#include "authoring/compiler_output.hpp"
#include "authoring/workspace.hpp"
#include "typetables/src/table.hpp"

namespace ufkit::cli {

/// "FILE:LINE: ufunc NAME, loop f->f: what is wrong", with as much of that as is known. The workspace must
/// still hold the generated code. `folder` is the plugin's, as the user named it.
std::string explain(const Diagnostic& diagnostic, const detail::Table& table,
                    const std::filesystem::path& folder, const Workspace& workspace);

}  // namespace ufkit::cli
