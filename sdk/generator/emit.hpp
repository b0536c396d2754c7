// The C++ that a table stands for.
#pragma once

#include <filesystem>
#include <string>

#include "typetables/src/table.hpp"

namespace ufkit::generator {

struct GeneratedCode {
  /// loops.hpp: includes the author's headers, and names each loop as a type.
  std::string loops;
  /// cpu.cpp: the CPU loops and the plugin's entry point.
  std::string cpu;
  /// cuda.cu: the CUDA loops, which cpu.cpp refers to if UFKIT_PLUGIN_HAS_CUDA is defined.
  std::string cuda;
};

/// `file` is where the table was read, since its sources are relative to that. Throws TableError.
GeneratedCode emit(const detail::Table& table, const std::filesystem::path& file);

}  // namespace ufkit::generator
