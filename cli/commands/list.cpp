#include "commands/commands.hpp"
#include "commands/json.hpp"
#include "commands/lookup.hpp"
#include "text/columns.hpp"

namespace ufkit::cli {
namespace {

Json as_json(const Registry& registry) {
  Json ufuncs = Json::array();
  for (const UfuncInfo& ufunc : registry.ufuncs()) {
    ufuncs.push_back({{"name", shortest_name(ufunc)},
                      {"qualified_name", ufunc.qualified_name()},
                      {"plugin", ufunc.plugin_name()},
                      {"doc", ufunc.doc()},
                      {"nin", ufunc.nin()},
                      {"nout", ufunc.nout()},
                      {"types", ufunc.types()}});
  }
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

std::string as_text(const Registry& registry) {
  std::vector<Row> rows{{"UFUNC", "PLUGIN", "LOOPS", "DESCRIPTION"}};
  for (const UfuncInfo& ufunc : registry.ufuncs()) {
    const std::string first_line = ufunc.doc().substr(0, ufunc.doc().find('\n'));
    rows.push_back({shortest_name(ufunc), ufunc.plugin_name(), loops_in_brief(ufunc), first_line});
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
