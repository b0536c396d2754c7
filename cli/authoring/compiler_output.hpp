// Reading what g++, clang++ and nvcc write.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ufkit::cli {

struct Remark {
  std::string file{};
  int line = 0;
  std::string text{};
};

/// An error or a warning, with what the compiler said about how it got there.
struct Diagnostic {
  Remark main{};
  /// The templates' instantiations, innermost first, and then the notes.
  std::vector<Remark> trail{};
};

/// The first of that severity, "error" or "warning", that has a file and a line.
std::optional<Diagnostic> first_diagnostic(const std::string& output, const std::string& severity);

/// For a failure with no file and line, such as the linker's: the line that best tells the cause.
std::string most_telling_line(const std::string& output);

/// The prerequisites in a rule for Make, as -MD writes it.
std::vector<std::string> parse_depfile(const std::string& text);

}  // namespace ufkit::cli
