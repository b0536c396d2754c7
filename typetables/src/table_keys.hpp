// The keys of a ufunc that say how it is called, beyond its loops. Mistakes throw JsonError.
#pragma once

#include "typetables/src/json_node.hpp"
#include "typetables/src/table.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::detail {

/// Runs the parser of a string's own language, and places its complaint in the table.
template <class Parse>
auto parse_at(const JsonNode& node, Parse parse) {
  try {
    return parse();
  } catch (const Error& error) {
    node.fail(error.what());
  }
}

std::string checked_name(const JsonNode& node, const std::string& name);

/// The name of a C++ type.
std::string read_functor(const JsonNode& node);

ParamValue read_value(const JsonNode& node, const ParamInfo& param);

std::vector<FailureInfo> read_errors(const JsonNode& node);

/// `signature`, `team`, `params`, `dims` and `scratch`. The loops must have been read.
void read_call_keys(const JsonNode& node, UfuncSpec& ufunc);

/// `identity`, `reorderable`, `reduce_types` and `accumulator_types`. The call keys must have been read.
void read_method_keys(const JsonNode& node, UfuncSpec& ufunc);

/// `reference`, `ulp_of`, `domain` and `check_with`. The call keys must have been read.
void read_check_keys(const JsonNode& node, UfuncSpec& ufunc);

}  // namespace ufkit::detail
