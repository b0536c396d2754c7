#include "sdk/generator/emit.hpp"

#include <map>
#include <sstream>

#include "typetables/src/text.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::generator {
namespace {

namespace fs = std::filesystem;
using detail::concat;

constexpr std::string_view banner = "// Generated from the plugin's table. Edit the table, not this file.\n";

std::string_view cpp_type(DType dtype) {
  static const std::map<char, std::string_view> names{
      {'?', "bool"},     {'b', "int8_t"},         {'B', "uint8_t"},        {'h', "int16_t"},
      {'H', "uint16_t"}, {'i', "int32_t"},        {'I', "uint32_t"},       {'l', "int64_t"},
      {'L', "uint64_t"}, {'e', "half"},           {'E', "bfloat16"},       {'f', "float"},
      {'d', "double"},   {'F', "complex<float>"}, {'D', "complex<double>"}};
  return names.at(type_char(dtype));
}

std::string operand_list(const std::vector<DType>& dtypes, std::size_t first) {
  std::vector<std::string> operands;
  operands.reserve(dtypes.size());
  for (const DType dtype : dtypes)
    operands.push_back(concat("Operand<", first++, ", ", cpp_type(dtype), '>'));
  return concat("Operands<", detail::join(operands), '>');
}

/// With "?" escaped, since "??-" is a trigraph.
std::string types_literal(const LoopTypes& loop) {
  std::string literal = "\"";
  for (const char c : to_string(loop)) literal += c == '?' ? std::string("\\?") : std::string{c};
  return literal + '"';
}

/// By absolute path, so that the plugin's folder need not be searched, where it could hide a system header.
std::string include_line(const std::string& source, const fs::path& table) {
  const std::string path = (fs::absolute(table).parent_path() / source).string();
  if (path.find_first_of(std::string_view("\"\n\r\0", 4)) != std::string::npos) {
    throw TableError(concat(table.string(), ": the source ", detail::quote(source),
                            " has a quote or a line break in its path, which #include cannot spell"));
  }
  if (std::error_code error; !fs::is_regular_file(path, error)) {
    throw TableError(concat(table.string(), ": the source ", detail::quote(source),
                            " is not a file (looked for ", path, ')'));
  }
  return concat("#include \"", path, "\"\n");
}

}  // namespace

GeneratedCode emit(const detail::Table& table, const fs::path& file) {
  if (table.sources.empty()) {
    throw TableError(concat(file.string(), R"(: "sources" must list the headers that define the kernels)"));
  }
  std::string includes;
  for (const std::string& source : table.sources) includes += include_line(source, file);

  std::ostringstream types;
  std::ostringstream records;
  std::ostringstream pointers;
  std::ostringstream cuda;
  std::size_t count = 0;
  for (const detail::UfuncSpec& ufunc : table.ufuncs) {
    if (ufunc.kernel.empty()) {
      throw TableError(
          concat(file.string(), ": the ufunc ", ufunc.name, R"( needs a "kernel": the name of its functor)"));
    }
    for (const LoopTypes& loop : ufunc.loops) {
      const std::string name = concat("loop_", count, '_', ufunc.name);
      types << "using " << name << " = Loop<::" << ufunc.kernel << ", " << operand_list(loop.inputs, 0)
            << ", " << operand_list(loop.outputs, loop.inputs.size()) << ">;\n";
      records << "    {sizeof(ufkit_loop), \"" << ufunc.name << "\", " << types_literal(loop) << ", \""
              << ufunc.kernel << "\", &cpu_entry_points<" << name << ">, UFKIT_CUDA_LOOP(" << count
              << ")},\n";
      pointers << "    &records[" << count << "],\n";
      cuda << "    cuda_entry_points<" << name << ">(),\n";
      ++count;
    }
  }

  constexpr std::string_view open = "namespace ufkit::sdk::detail {\n\n";
  constexpr std::string_view close = "\n}  // namespace ufkit::sdk::detail\n";
  return {
      .loops = concat(banner, "#pragma once\n\n#include \"ufkit/sdk/detail/loop.hpp\"\n", includes, '\n',
                      open, types.str(), close),
      .cpu = concat(banner, "#include \"ufkit/sdk/detail/cpu_loop.hpp\"\n#include \"loops.hpp\"\n\n", open,
                    "#ifdef UFKIT_PLUGIN_HAS_CUDA\nextern const ufkit_entry_points cuda_loops[];\n"
                    "#define UFKIT_CUDA_LOOP(index) &cuda_loops[index]\n#else\n#define "
                    "UFKIT_CUDA_LOOP(index) nullptr\n#endif\n\n"
                    "const ufkit_loop records[] = {\n",
                    records.str(), "};\n\nconst ufkit_loop* const loops[] = {\n", pointers.str(),
                    "};\n\nconst ufkit_plugin plugin{sizeof(ufkit_plugin), UFKIT_ABI_VERSION, ", count,
                    ", loops};\n", close,
                    "\nconst ufkit_plugin* ufkit_plugin_entry() { return &ufkit::sdk::detail::plugin; }\n"),
      .cuda = concat(banner, "#include \"ufkit/sdk/detail/cuda/launch.hpp\"\n#include \"loops.hpp\"\n\n",
                     open, "extern const ufkit_entry_points cuda_loops[] = {\n", cuda.str(), "};\n", close),
  };
}

}  // namespace ufkit::generator
