#include <algorithm>
#include <sstream>

#include "commands/commands.hpp"
#include "commands/json.hpp"
#include "commands/lookup.hpp"
#include "text/columns.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::cli {
namespace {

/// The devices that the library has code for, or why it cannot say.
struct LibraryState {
  std::vector<std::string> devices{};
  std::optional<std::string> error{};
};

LibraryState open_library(const UfuncInfo& ufunc) {
  LibraryState state;
  try {
    for (const DeviceKind device : ufunc.devices()) state.devices.emplace_back(to_string(device));
  } catch (const PluginError& error) {
    state.error = error.what();
  }
  return state;
}

PluginInfo plugin_of(const UfuncInfo& ufunc) {
  const std::vector<PluginInfo> plugins = Registry::global().plugins();
  return *std::ranges::find(plugins, ufunc.plugin_name(), &PluginInfo::name);
}

Json as_json(const UfuncInfo& ufunc, const PluginInfo& plugin, const LibraryState& library) {
  Json bounds = Json::object();
  for (const DType dtype : all_dtypes()) {
    if (const auto bound = ufunc.max_ulp(dtype)) bounds[std::string(to_string(dtype))] = *bound;
  }
  return {{"name", shortest_name(ufunc)},
          {"qualified_name", ufunc.qualified_name()},
          {"plugin", plugin.name},
          {"version", plugin.version},
          {"doc", ufunc.doc()},
          {"nin", ufunc.nin()},
          {"nout", ufunc.nout()},
          {"types", ufunc.types()},
          {"max_ulp", bounds},
          {"reproducible", ufunc.reproducible()},
          {"table", plugin.table.string()},
          {"library", plugin.library.string()},
          {"devices", library.error ? Json() : Json(library.devices)},
          {"library_error", value_or_null(library.error)}};
}

std::string names_of(const std::vector<DType>& dtypes) {
  std::vector<std::string> names;
  names.reserve(dtypes.size());
  for (const DType dtype : dtypes) names.emplace_back(to_string(dtype));
  return join(names, ", ");
}

std::string bounds_of(const UfuncInfo& ufunc, const LoopTypes& loop) {
  std::vector<std::string> bounds;
  for (const DType dtype : loop.outputs) {
    const std::optional<double> bound = ufunc.max_ulp(dtype);
    bounds.push_back(bound ? (std::ostringstream() << *bound).str() : "-");
  }
  return join(bounds, ", ");
}

std::string as_text(const UfuncInfo& ufunc, const PluginInfo& plugin, const LibraryState& library) {
  const std::vector<Row> facts{
      {"plugin", plugin.name + " " + plugin.version},
      {"table", plugin.table.string()},
      {"library", plugin.library.string()},
      {"devices", library.error ? "unknown: " + *library.error : join(library.devices, ", ")},
      {"reproducible", ufunc.reproducible() ? "yes" : "not promised"}};
  std::vector<Row> loops{{"LOOP", "INPUTS", "OUTPUTS", "MAX ULP"}};
  for (const LoopTypes& loop : ufunc.loops()) {
    loops.push_back({to_string(loop), names_of(loop.inputs), names_of(loop.outputs), bounds_of(ufunc, loop)});
  }
  const std::string title = shortest_name(ufunc) + (ufunc.doc().empty() ? "" : ": " + ufunc.doc());
  return title + "\n\n" + align_columns(facts) + "\n" + align_columns(loops);
}

}  // namespace

void show_ufunc(const ShowRequest& request) {
  const Ufunc ufunc = find_ufunc(request.name);
  const PluginInfo plugin = plugin_of(ufunc);
  const LibraryState library = open_library(ufunc);
  if (request.json) {
    print_json(as_json(ufunc, plugin, library));
  } else {
    print(as_text(ufunc, plugin, library));
  }
}

}  // namespace ufkit::cli
