// Results go to standard output, and everything else to standard error, one line at a time.
#pragma once

#include <string>
#include <string_view>

namespace ufkit::cli {

/// Throws if it cannot be written.
void print(std::string_view text);

void print_note(std::string_view line);
void print_warning(const std::string& line);
void print_error(const std::string& line);

}  // namespace ufkit::cli
