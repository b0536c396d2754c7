#include "authoring/compiler_output.hpp"

#include <regex>
#include <sstream>

namespace ufkit::cli {
namespace {

/// std::regex recurses for each character, and a template's name can run to pages.
constexpr std::size_t longest_matched = 600;

struct Line {
  /// "error", "warning", "note", "required" for a step of g++'s way to the next error, "In" for the heading
  /// of those steps, or empty.
  std::string kind{};
  Remark remark{};
};

Line parse_line(const std::string& line) {
  static const std::regex located(
      R"(^(\S.*?)[:(](\d{1,9})(?:\)|:\d+)?: +(?:fatal |catastrophic |recursively )?(error|warning|note|required)(?: #[-\w]+)?:? +)");
  static const std::regex nvcc_step(R"( at line (\d{1,9}) of (.+)$)");
  static const std::regex heading(R"(^\S.*?: (In |At global scope))");
  const std::string start = line.substr(0, longest_matched);
  std::smatch match;
  if (std::regex_search(start, match, located)) {
    return {match[3], {match[1], std::stoi(match[2]), line.substr(match.length())}};
  }
  if (std::regex_search(start, heading)) return {"In"};
  const std::size_t place = line.rfind(" at line ");
  const std::string end = place == std::string::npos ? "" : line.substr(place, longest_matched);
  if (std::regex_search(end, match, nvcc_step)) return {"note", {match[2], std::stoi(match[1])}};
  return {};
}

}  // namespace

std::optional<Diagnostic> first_diagnostic(const std::string& output, const std::string& severity) {
  std::istringstream lines(output);
  Diagnostic found;
  bool is_found = false;
  for (std::string text; std::getline(lines, text);) {
    const Line line = parse_line(text);
    if (is_found && !line.kind.empty() && line.kind != "note" && line.kind != "required" && line.kind != "In")
      break;
    if (line.kind == severity) {
      found.main = line.remark;
      is_found = true;
    } else if (line.kind == (is_found ? "note" : "required")) {
      found.trail.push_back(line.remark);
    } else if (line.kind == "In" && !is_found) {
      found.trail.clear();
    }
  }
  return is_found ? std::optional(found) : std::nullopt;
}

std::string most_telling_line(const std::string& output) {
  // What comes before these in their line is a mangled name.
  for (const char* sign : {"undefined reference", "multiple definition"}) {
    if (const std::size_t start = output.find(sign); start != std::string::npos) {
      return output.substr(start, output.find_first_of(";\n", start) - start);
    }
  }
  for (const char* sign : {"error", "fatal", ""}) {
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
      if (!line.empty() && line.find(sign) != std::string::npos) return line;
    }
  }
  return "it printed nothing";
}

std::vector<std::string> parse_depfile(const std::string& text) {
  std::vector<std::string> files(1);
  for (std::size_t i = text.find(':') + 1; i < text.size(); ++i) {
    const std::string_view pair = std::string_view(text).substr(i, 2);
    if (pair == "\\ " || pair == "\\\t" || pair == "\\#" || pair == "$$") {
      files.back() += text[++i];
    } else if (pair == "\\\n" || text[i] == ' ' || text[i] == '\n') {
      files.emplace_back();
    } else {
      files.back() += text[i];
    }
  }
  std::erase(files, "");
  return files;
}

}  // namespace ufkit::cli
