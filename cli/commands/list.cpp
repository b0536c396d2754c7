#include "commands/commands.hpp"
#include "commands/json.hpp"
#include "commands/lookup.hpp"
#include "commands/table_facts.hpp"
#include "text/columns.hpp"

namespace ufkit::cli {
namespace {

Json as_json(const Registry& registry) {
  Json ufuncs = Json::array();
  for (const UfuncInfo& ufunc : registry.ufuncs()) ufuncs.push_back(table_facts(ufunc));
  Json plugins = Json::array();
  for (const PluginInfo& plugin : registry.plugins()) {
    plugins.push_back({{"name", plugin.name},
                       {"version", plugin.version},
                       {"table", plugin.table.string()},
                       {"library", plugin.library.string()}});
  }
  Json skipped = Json::array();
  for (const SkippedPlugin& plugin : registry.skipped()) {
    skipped.push_back({{"path", plugin.path.string()}, {"reason", plugin.reason}});
  }
  return {{"ufuncs", ufuncs}, {"plugins", plugins}, {"skipped", skipped}};
}

std::string loops_in_brief(const UfuncInfo& ufunc) {
  constexpr std::size_t most_shown = 6;
  std::vector<std::string> types = ufunc.types();
  if (types.size() > most_shown) {
    const std::size_t hidden = types.size() - (most_shown - 2);
    types.resize(most_shown - 2);
    types.push_back("and " + std::to_string(hidden) + " more");
  }
  return join(types, " ");
}

/// "(n)->(k) k ddof=1 raises".
std::string call_in_brief(const UfuncInfo& ufunc) {
  std::vector<std::string> words;
  if (const auto signature = ufunc.signature()) words.push_back(*signature);
  for (const std::string& name : ufunc.size_keywords()) words.push_back(name);
  for (const ParamInfo& param : ufunc.params())
    words.push_back(param.default_value ? param.name + "=" + to_string(*param.default_value) : param.name);
  if (can_fail(ufunc)) words.emplace_back("raises");
  return words.empty() ? "-" : join(words, " ");
}

std::string description(const UfuncInfo& ufunc) {
  std::string first_line = ufunc.doc().substr(0, ufunc.doc().find('\n'));
  if (ufunc.aliases().empty()) return first_line;
  return first_line + (first_line.empty() ? "" : " ") + "Also called " + join(ufunc.aliases(), ", ") + ".";
}

std::string as_text(const Registry& registry) {
  std::vector<Row> rows{{"UFUNC", "PLUGIN", "CALL", "LOOPS", "DESCRIPTION"}};
  for (const UfuncInfo& ufunc : registry.ufuncs()) {
    rows.push_back({shortest_name(ufunc), ufunc.plugin_name(), call_in_brief(ufunc), loops_in_brief(ufunc),
                    description(ufunc)});
  }
  return align_columns(rows);
}

}  // namespace

void list_ufuncs(const ListRequest& request) {
  if (request.json) {
    print_json(as_json(Registry::global()));
  } else {
    print(as_text(Registry::global()));
    warn_of_skipped_plugins();
  }
}

}  // namespace ufkit::cli
