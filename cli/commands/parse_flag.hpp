#pragma once

#include <string>

#include "ufkit/errors.hpp"

namespace ufkit::cli {

/// Puts the flag's name before any error.
template <class Parse>
auto parse_flag(const std::string& flag, Parse parse) {
  try {
    return parse();
  } catch (const Error& error) {
    throw ValueError(flag + ": " + error.what());
  }
}

}  // namespace ufkit::cli
