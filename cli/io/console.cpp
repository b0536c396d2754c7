#include "io/console.hpp"

#include <cctype>
#include <cstdio>

#include "io/file.hpp"

namespace ufkit::cli {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_from_errno("standard output", "cannot write");
  }
}

void print_note(std::string_view line) {
  // Messages quote file names and contents, which must not break the line or steer the terminal.
  std::string shown;
  for (const char c : line) shown += std::iscntrl(static_cast<unsigned char>(c)) != 0 ? ' ' : c;
  std::fprintf(stderr, "%s\n", shown.c_str());
}

void print_warning(const std::string& line) { print_note("ufkit: warning: " + line); }
void print_error(const std::string& line) { print_note("ufkit: error: " + line); }

PointedError::PointedError(const std::string& message, const std::string& text, std::size_t column)
    : std::runtime_error(message), line("  " + text), mark(std::string(column + 2, ' ') + '^') {}

}  // namespace ufkit::cli
