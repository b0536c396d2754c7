// The commands that test and time a plugin.
#pragma once

#include <CLI/CLI.hpp>

namespace ufkit::cli {

void add_checking_commands(CLI::App& app);

}  // namespace ufkit::cli
