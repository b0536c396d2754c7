#include "checking/commands.hpp"

namespace ufkit::cli {

void add_checking_commands(CLI::App& /*app*/) {}

}  // namespace ufkit::cli
