// A diagnostic's trail ends in a line of generated code, which names the loop. On its way it may pass through
// the author's headers, which gives the place. What lies in the SDK is put in other words.
#include "authoring/diagnosis.hpp"

#include <algorithm>
#include <fstream>
#include <regex>

#include "sdk/generator/emit.hpp"
#include "typetables/src/text.hpp"

namespace ufkit::cli {
namespace {

namespace fs = std::filesystem;
using detail::concat;

constexpr std::size_t longest_message = 300;

struct Culprit {
  const detail::UfuncSpec* ufunc;
  std::optional<std::size_t> loop;
  bool is_reference;
  /// Whether the line is the one that first names the functor.
  bool is_declaration;

  const std::string& functor() const { return is_reference ? ufunc->checking.reference : ufunc->kernel; }
};

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool is_generated(const Remark& remark, const Workspace& workspace) {
  return workspace.outside_path(remark.file).empty();
}

std::string generated_line(const Remark& remark, const Workspace& workspace) {
  std::ifstream file(workspace.folder() / remark.file);
  std::string line;
  for (int i = 0; i < remark.line; ++i) std::getline(file, line);
  return line.erase(0, line.find_first_not_of(' '));
}

bool is_in_sdk(const Remark& remark) { return has(remark.file, concat(sdk_link, '/')); }

std::optional<Culprit> culprit_at(const Remark& remark, const detail::Table& table,
                                  const Workspace& workspace) {
  if (!is_generated(remark, workspace)) return std::nullopt;
  const std::string line = generated_line(remark, workspace);
  std::smatch name;
  if (!std::regex_search(line, name, std::regex("[< ](loop|reference)_([0-9]{1,9})_"))) return std::nullopt;
  std::size_t loop = std::stoul(name[2]);
  for (const detail::UfuncSpec& ufunc : table.ufuncs) {
    if (loop < ufunc.loops.size())
      return Culprit{&ufunc, loop, name[1] == "reference", line.starts_with("using ")};
    loop -= ufunc.loops.size();
  }
  return std::nullopt;
}

/// nvcc finds some calls of host code too late to give a trail, but it does name the functions.
std::optional<Culprit> culprit_named_in(const std::string& text, const detail::Table& table) {
  for (const detail::UfuncSpec& ufunc : table.ufuncs) {
    for (const char* before : {" ", "\"", " ::"}) {
      if (has(text, concat(before, ufunc.kernel, "::operator"))) {
        return Culprit{&ufunc, ufunc.loops.size() == 1 ? std::optional<std::size_t>(0) : std::nullopt, false,
                       false};
      }
    }
  }
  return std::nullopt;
}

/// The path as the user would write it, or empty for a file that is not theirs.
fs::path authors_file(const Remark& remark, const detail::Table& table, const fs::path& folder) {
  const std::string link = concat(source_link, '/');
  if (const std::size_t start = remark.file.find(link); start != std::string::npos) {
    return folder / remark.file.substr(start + link.size());
  }
  return std::ranges::count(table.sources, remark.file) > 0 ? remark.file : "";
}

/// For a fault that the compiler finds after the body has returned, and so places in the SDK.
std::string place_of_definition(const std::string& functor, const detail::Table& table,
                                const fs::path& folder) {
  const std::string name = functor.substr(functor.rfind(':') + 1);
  const std::regex definition(concat(R"(\b(struct|class|using) {1,9})", name, R"(\b)"));
  for (const std::string& source : table.sources) {
    std::ifstream file(folder / source);
    int number = 1;
    for (std::string line; std::getline(file, line); ++number) {
      if (std::regex_search(line, definition)) return concat((folder / source).string(), ':', number);
    }
  }
  return "";
}

/// Each compiler has its own way to lead up to the message of a static_assert.
std::string assertion_message(std::string text) {
  for (const std::string_view lead : {"' \"", "': ", "failed: ", "failed with \""}) {
    if (const std::size_t start = text.find(lead); start != std::string::npos) {
      if (lead.ends_with('"')) text.pop_back();
      return text.substr(start + lead.size());
    }
  }
  return text;
}

/// The compiler's own words, less the names of the SDK's insides.
std::string plain(std::string text) {
  if (text.starts_with("static assert") || text.starts_with("static_assert")) text = assertion_message(text);
  const std::regex noise(R"(ufkit::sdk::detail::| \[with [^\]]*\]| \[-f.*)");
  text = std::regex_replace(text.substr(0, 4 * longest_message), noise, "");
  return text.size() > longest_message ? text.substr(0, longest_message) + "..." : text;
}

std::string arguments_of(const detail::UfuncSpec& ufunc, std::size_t loop) {
  std::vector<std::string> arguments;
  if (ufunc.team != detail::TeamKind::serial) arguments.emplace_back("team");
  std::size_t operand = 0;
  const auto view = [&](const char* side, DType dtype) {
    return concat(side, '<', generator::cpp_type(dtype), ", ", ufunc.signature.operands[operand++].size(),
                  '>');
  };
  for (const DType dtype : ufunc.loops[loop].inputs) {
    const bool is_half = dtype == DType::float16 || dtype == DType::bfloat16;
    arguments.push_back(ufunc.is_generalized() ? view("In", dtype)
                                               : std::string(is_half ? "float" : generator::cpp_type(dtype)));
  }
  if (ufunc.is_generalized()) {
    for (const DType dtype : ufunc.loops[loop].outputs) arguments.push_back(view("Out", dtype));
  }
  if (generator::takes_call(ufunc)) arguments.emplace_back("call");
  return detail::join(arguments);
}

/// g++ and clang++ each list the candidates, and say why they fail.
std::string why_no_match(const Diagnostic& diagnostic) {
  for (const Remark& note : diagnostic.trail) {
    const std::string& text = note.text;
    if (text.empty() || text.starts_with("from ") || text.starts_with("in ") ||
        text.starts_with("candidate: ") || text.ends_with("failed:")) {
      continue;
    }
    return concat(" (", plain(text), ')');
  }
  return "";
}

/// Whether it is where the SDK calls the body, or takes its result.
bool is_at_the_call(const Remark& remark) { return is_in_sdk(remark) && remark.file.ends_with("loop.hpp"); }

std::string cause(const Remark& remark) {
  if (!has(remark.text, "__host__ function")) return plain(remark.text);
  return "only a function marked UFKIT_FN can be called on a GPU; ufkit::math has the usual ones";
}

std::string cause(const Diagnostic& diagnostic, const Culprit& culprit, const Workspace& workspace) {
  const std::string& text = diagnostic.main.text;
  const std::string& functor = culprit.functor();
  if (culprit.is_declaration && is_generated(diagnostic.main, workspace)) {
    return concat("the table names the functor ", functor, ", but its sources define no such struct (",
                  plain(text), ')');
  }
  if (!is_at_the_call(diagnostic.main)) return cause(diagnostic.main);
  if (has(text, "__host__ function")) return functor + "::operator() must be marked UFKIT_FN to run on a GPU";
  const std::string reason = why_no_match(diagnostic);
  if (has(text + reason, "discards qualifiers") || has(reason, "not marked const")) {
    return functor + "::operator() must be const";
  }
  if (has(text, "may not have 'void' type")) return "the kernel must return a number";
  if (!culprit.is_reference && (text.starts_with("no match") || has(text, "call operator"))) {
    return concat(functor, " must take (", arguments_of(*culprit.ufunc, culprit.loop.value_or(0)), ')',
                  reason);
  }
  return plain(text);
}

std::string describe(const Culprit& culprit) {
  std::string ufunc = "ufunc " + culprit.ufunc->name;
  if (!culprit.loop) return ufunc;
  return concat(ufunc, culprit.is_reference ? ", reference for loop " : ", loop ",
                to_string(culprit.ufunc->loops[*culprit.loop]));
}

}  // namespace

std::string explain(const Diagnostic& diagnostic, const detail::Table& table, const fs::path& folder,
                    const Workspace& workspace) {
  std::vector<Remark> remarks{diagnostic.main};
  remarks.insert(remarks.end(), diagnostic.trail.begin(), diagnostic.trail.end());
  std::optional<Culprit> culprit;
  std::string place;
  for (const Remark& remark : remarks) {
    if (!culprit) culprit = culprit_at(remark, table, workspace);
    const fs::path file = authors_file(remark, table, folder);
    if (place.empty() && !file.empty()) place = concat(file.string(), ':', remark.line);
  }
  const Remark& main = diagnostic.main;
  if (!culprit && has(main.text, "__host__ function")) culprit = culprit_named_in(main.text, table);

  const std::string table_file = folder / (table.plugin + ".json");
  if (culprit) {
    if (place.empty()) place = place_of_definition(culprit->functor(), table, folder);
    return concat(place.empty() ? table_file : place, ": ", describe(*culprit), ": ",
                  cause(diagnostic, *culprit, workspace));
  }
  if (place.empty() && is_generated(main, workspace)) {
    return concat(table_file, ": its generated code ", detail::quote(generated_line(main, workspace)),
                  " does not compile after the sources: ", cause(main));
  }
  if (place.empty()) place = is_in_sdk(main) ? table_file : concat(main.file, ':', main.line);
  return concat(place, ": ", cause(main));
}

}  // namespace ufkit::cli
