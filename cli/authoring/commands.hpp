// The commands that make a plugin.
#pragma once

#include <CLI/CLI.hpp>

namespace ufkit::cli {

void add_authoring_commands(CLI::App& app);

}  // namespace ufkit::cli
