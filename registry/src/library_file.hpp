// Looking at a shared library's file before the system's loader does.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace ufkit::detail {

/// The faults on which the loader would hang, kill the process or give a false cause.
std::optional<std::string> why_not_loadable(const std::filesystem::path& library);

}  // namespace ufkit::detail
