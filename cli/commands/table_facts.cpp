#include "commands/table_facts.hpp"

#include <variant>

#include "commands/lookup.hpp"

namespace ufkit::cli {
namespace {

Json as_json(const std::optional<ParamValue>& value) {
  return value ? std::visit([](auto held) { return Json(held); }, *value) : Json();
}

Json params_of(const UfuncInfo& ufunc) {
  Json params = Json::array();
  for (const ParamInfo& param : ufunc.params()) {
    params.push_back({{"name", param.name},
                      {"type", to_string(param.dtype)},
                      {"default", as_json(param.default_value)},
                      {"min", as_json(param.min)},
                      {"max", as_json(param.max)},
                      {"doc", param.doc}});
  }
  return params;
}

Json errors_by_loop(const UfuncInfo& ufunc) {
  Json errors = Json::object();
  for (std::size_t i = 0; i < ufunc.loops().size(); ++i) {
    if (ufunc.errors(i).empty()) continue;
    Json& of_loop = errors[to_string(ufunc.loops()[i])];
    for (const FailureInfo& error : ufunc.errors(i)) of_loop[error.name] = error.message;
  }
  return errors;
}

}  // namespace

Json table_facts(const UfuncInfo& ufunc) {
  return {{"name", shortest_name(ufunc)},
          {"qualified_name", ufunc.qualified_name()},
          {"aliases", ufunc.aliases()},
          {"plugin", ufunc.plugin_name()},
          {"doc", ufunc.doc()},
          {"nin", ufunc.nin()},
          {"nout", ufunc.nout()},
          {"signature", value_or_null(ufunc.signature())},
          {"types", ufunc.types()},
          {"params", params_of(ufunc)},
          {"size_keywords", ufunc.size_keywords()},
          {"errors", errors_by_loop(ufunc)}};
}

bool can_fail(const UfuncInfo& ufunc) {
  for (std::size_t i = 0; i < ufunc.loops().size(); ++i) {
    if (!ufunc.errors(i).empty()) return true;
  }
  return false;
}

}  // namespace ufkit::cli
