// Where this copy of ufkit keeps the files that plugins are made with.
#pragma once

#include <filesystem>

namespace ufkit::cli {

/// Each is found from libufkit.so, so an installation may be moved. They throw if the file is missing.
std::filesystem::path sdk_include_folder();
std::filesystem::path table_schema();
std::filesystem::path version_script(const char* name);

}  // namespace ufkit::cli
