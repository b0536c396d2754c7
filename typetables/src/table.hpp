// A plugin's JSON table, read and checked. docs/tables.md and table.schema.json describe the format.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "ufkit/resolution.hpp"

namespace ufkit::detail {

struct UfuncSpec {
  std::string name;
  std::string doc;
  /// The C++ functor; empty in a hand-written plugin.
  std::string kernel;
  /// Never empty, and all with the same numbers of inputs and outputs.
  std::vector<LoopTypes> loops;
  /// By output type.
  std::map<DType, double> max_ulp;
  bool reproducible = false;

  std::size_t nin() const { return loops.front().inputs.size(); }
  std::size_t nout() const { return loops.front().outputs.size(); }
};

struct Table {
  std::string plugin;
  std::string version;
  std::vector<std::string> sources;
  std::vector<UfuncSpec> ufuncs;
};

/// `file` names the text in messages, and its stem must be the plugin's name. Throws TableError.
Table parse_table(const std::string& text, const std::filesystem::path& file);

/// Throws TableError.
Table read_table(const std::filesystem::path& file);

}  // namespace ufkit::detail
