// The C++ that a table stands for.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "sdk/generator/steps.hpp"
#include "typetables/src/table.hpp"

namespace ufkit::generator {

struct GeneratedCode {
  /// loops.hpp: includes the author's headers, and names each loop as a type.
  std::string loops;
  /// cpu.cpp: the CPU loops and the plugin's entry point.
  std::string cpu;
  /// cuda.cu: the CUDA loops, which cpu.cpp refers to if UFKIT_PLUGIN_HAS_CUDA is defined.
  std::string cuda;
  /// Built and linked wherever cuda.cu is.
  StepCode steps;

  /// By file name.
  std::map<std::string, std::string> files() const;
};

/// `file` is where the table was read, since its sources are relative to that. The code includes them by
/// absolute path, or through `folder_alias`, a link to the table's folder. It is to be written to
/// `output_folder`, or if that is empty where the compilers run. Throws TableError.
GeneratedCode emit(const detail::Table& table, const std::filesystem::path& file,
                   const std::filesystem::path& folder_alias = {},
                   const std::filesystem::path& output_folder = {});

/// As a body spells it, within the namespace ufkit.
std::string_view cpp_type(DType dtype);

/// Whether the body has a Call as its last argument.
bool takes_call(const detail::UfuncSpec& ufunc);

}  // namespace ufkit::generator
