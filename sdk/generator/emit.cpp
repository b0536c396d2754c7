#include "sdk/generator/emit.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include "typetables/src/text.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::generator {
namespace {

namespace fs = std::filesystem;
using detail::concat;

constexpr std::string_view banner = "// Generated from the plugin's table. Edit the table, not this file.\n";

/// `first_axis` counts the core axes of the operands so far.
std::string operand_list(const detail::UfuncSpec& ufunc, const std::vector<DType>& dtypes, std::size_t index,
                         std::size_t& first_axis) {
  std::vector<std::string> operands;
  for (const DType dtype : dtypes) {
    std::string operand = concat("Operand<", index, ", ", cpp_type(dtype));
    if (ufunc.is_generalized()) operand = concat("Core", operand, ", ", first_axis);
    for (const std::size_t position : ufunc.signature.operands[index++]) {
      const detail::CoreDim& dim = ufunc.signature.dims[position];
      operand += ", " + (dim.fixed_size == 0 || dim.is_optional ? "any_size" : dim.name);
      ++first_axis;
    }
    operands.push_back(operand + '>');
  }
  return concat("Operands<", detail::join(operands), '>');
}

/// Parameters and errors become members, which these words cannot name.
void check_member_name(const std::string& name, const fs::path& table) {
  constexpr std::string_view reserved =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept "
      "const consteval constexpr"
      " constinit continue decltype default delete do double else enum explicit export extern false float "
      "for friend goto if inline"
      " int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
      "public register requires"
      " return short signed sizeof static struct switch template this throw true try typedef typeid typename "
      "union unsigned using"
      " virtual void volatile while xor xor_eq errno linux unix ";
  if (reserved.find(' ' + name + ' ') != std::string_view::npos) {
    throw TableError(concat(table.string(), ": ", detail::quote(name),
                            " is reserved in C++, so it cannot name a parameter or an error"));
  }
}

/// The struct that gives a body's Call its members: see NoCall.
std::string call_spec(const detail::UfuncSpec& ufunc, std::size_t loop, const std::string& name,
                      const fs::path& table) {
  std::ostringstream text;
  text << "struct " << name
       << " {\n  static constexpr bool is_passed = true;\n  static constexpr int param_count = "
       << ufunc.params.size() << ";\n  static constexpr int error_count = " << ufunc.errors[loop].size()
       << ";\n  using Scratch = " << cpp_type(ufunc.scratch_dtype(loop).value_or(DType::uint8))
       << ";\n  struct Params {\n";
  std::vector<std::string> values;
  for (const ParamInfo& param : ufunc.params) {
    check_member_name(param.name, table);
    text << "    " << cpp_type(param.dtype) << ' ' << param.name << ";\n";
    values.push_back(concat("static_cast<", cpp_type(param.dtype), ">(values[", values.size(),
                            kind_of(param.dtype) == DTypeKind::floating ? "].real)" : "].integer)"));
  }
  text << "  };\n  struct Errors {\n";
  int code = 0;
  for (const FailureInfo& error : ufunc.errors[loop]) {
    check_member_name(error.name, table);
    text << "    Failure " << error.name << '{' << ++code << "};\n";
  }
  text << "  };\n  static UFKIT_FN Params read([[maybe_unused]] const detail::Params& values) { return {"
       << detail::join(values) << "}; }\n};\n";
  return text.str();
}

std::string build_arguments(const detail::UfuncSpec& ufunc, const LoopTypes& types) {
  const auto listed = ufunc.optimize.find(types.inputs[0]);
  const auto aim = listed == ufunc.optimize.end() ? detail::Optimize::speed : listed->second;
  return concat("Optimize::", detail::optimize_names[static_cast<std::size_t>(aim)],
                ufunc.reduction.reorderable ? ", true" : ", false");
}

std::string loop_type(const detail::UfuncSpec& ufunc, std::size_t loop, const std::string& name,
                      const fs::path& table) {
  const LoopTypes& types = ufunc.loops[loop];
  const std::string spec = takes_call(ufunc) ? name + "_call" : "NoCall";
  std::size_t first_axis = 0;
  const std::string inputs = operand_list(ufunc, types.inputs, 0, first_axis);
  const std::string outputs = operand_list(ufunc, types.outputs, ufunc.nin(), first_axis);
  return concat(
      takes_call(ufunc) ? call_spec(ufunc, loop, spec, table) : "", "using ", name, " = ",
      ufunc.is_generalized() ? "Core" : "", "Loop<::", ufunc.kernel, ", ", inputs, ", ", outputs, ", ", spec,
      ", ", ufunc.is_generalized() ? "TeamKind::" + ufunc.record(loop).team : build_arguments(ufunc, types),
      ">;\n");
}

/// The text holds only names and punctuation that the table's parsers passed. "?" is escaped for trigraphs'
/// sake.
std::string literal(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) quoted += c == '?' ? std::string("\\?") : std::string{c};
  return quoted + '"';
}

/// clang++ and nvcc trace an error back only as far as the first mention of a function. With that in a line
/// of its own here, and not in the SDK, the trace tells which loop failed.
std::string mention(const std::string& function, const char* device, std::size_t number) {
  return concat("[[maybe_unused]] constexpr auto ", device, "_map_", number, " = &", function, ";\n");
}

/// With its folder, so that the plugin's folder need not be searched, where it could hide a system header.
std::string include_line(const std::string& source, const fs::path& table, const fs::path& folder_alias) {
  const std::string path = fs::absolute(table).parent_path() / source;
  const std::string spelt = folder_alias.empty() ? path : (folder_alias / source).string();
  if (spelt.find_first_of(std::string_view("\"\n\r\0", 4)) != std::string::npos) {
    throw TableError(concat(table.string(), ": the source ", detail::quote(source),
                            " has a quote or a line break in its path, which #include cannot spell"));
  }
  if (std::error_code error; !fs::is_regular_file(path, error)) {
    throw TableError(concat(table.string(), ": the source ", detail::quote(source),
                            " is not a file (looked for ", path, ')'));
  }
  // A compiler would only complain of stray characters.
  std::string mark(2, ' ');
  std::ifstream(path, std::ios::binary).read(mark.data(), 2);
  if (mark == "\xff\xfe" || mark == "\xfe\xff") {
    throw TableError(
        concat(table.string(), ": the source ", detail::quote(source), " is UTF-16; save it as UTF-8"));
  }
  return concat("#include \"", spelt, "\"\n");
}

/// Where the sources are, and what they say.
std::string sources_text(const detail::Table& table, const fs::path& file) {
  const fs::path folder = fs::canonical(fs::absolute(file).parent_path());
  std::string text = folder;
  for (const std::string& source : table.sources)
    text += concat(std::ifstream(folder / source, std::ios::binary).rdbuf());
  return text;
}

}  // namespace

std::map<std::string, std::string> GeneratedCode::files() const {
  return {{"loops.hpp", loops},
          {"cpu.cpp", cpu},
          {"cuda.cu", cuda},
          {"steps.cu", concat(banner, steps.functions)},
          {"blobs.cpp", concat(banner, steps.blobs)}};
}

std::string_view cpp_type(DType dtype) {
  static const std::map<char, std::string_view> names{
      {'?', "bool"},     {'b', "int8_t"},         {'B', "uint8_t"},        {'h', "int16_t"},
      {'H', "uint16_t"}, {'i', "int32_t"},        {'I', "uint32_t"},       {'l', "int64_t"},
      {'L', "uint64_t"}, {'e', "half"},           {'E', "bfloat16"},       {'f', "float"},
      {'d', "double"},   {'F', "complex<float>"}, {'D', "complex<double>"}};
  return names.at(type_char(dtype));
}

bool takes_call(const detail::UfuncSpec& ufunc) {
  return !ufunc.params.empty() || ufunc.scratch ||
         std::ranges::any_of(ufunc.errors, [](const auto& errors) { return !errors.empty(); });
}

GeneratedCode emit(const detail::Table& table, const fs::path& file, const fs::path& folder_alias,
                   const fs::path& output_folder) {
  if (table.sources.empty()) {
    throw TableError(concat(file.string(), R"(: "sources" must list the headers that define the kernels)"));
  }
  std::string includes;
  for (const std::string& source : table.sources) includes += include_line(source, file, folder_alias);

  std::ostringstream types;
  std::ostringstream records;
  std::ostringstream pointers;
  std::ostringstream cuda;
  std::string cpu_mentions;
  std::string cuda_mentions;
  std::vector<std::string> steps;
  std::size_t count = 0;
  bool has_cores = false;
  for (const detail::UfuncSpec& ufunc : table.ufuncs) {
    if (ufunc.kernel.empty()) {
      throw TableError(
          concat(file.string(), ": the ufunc ", ufunc.name, R"( needs a "kernel": the name of its functor)"));
    }
    const std::string_view entry_points = ufunc.is_generalized() ? "core_entry_points<" : "entry_points<";
    has_cores = has_cores || ufunc.is_generalized();
    for (std::size_t loop = 0; loop < ufunc.loops.size(); ++loop) {
      const std::string name = concat("loop_", count, '_', ufunc.name);
      const detail::LoopRecord record = ufunc.record(loop);
      types << loop_type(ufunc, loop, name, file);
      records << "    {sizeof(ufkit_loop), " << literal(ufunc.name) << ", "
              << literal(to_string(ufunc.loops[loop])) << ", " << literal(record.kernel) << ", &cpu_"
              << entry_points << name << ">, UFKIT_CUDA_LOOP(" << count << "), " << literal(record.signature)
              << ", " << literal(record.params) << ", " << literal(record.errors) << ", "
              << literal(record.scratch) << ", " << literal(record.team) << "},\n";
      pointers << "    &records[" << count << "],\n";
      const bool is_core = ufunc.is_generalized();
      cuda << "    cuda_" << entry_points << name << ">("
           << (is_core ? "" : concat("&step_blobs[", steps.size(), ']')) << "),\n";
      if (!is_core) steps.push_back(name);
      cpu_mentions += mention(concat(is_core ? "map_cores_on_cpu<" : "map_on_cpu<", name, '>'), "cpu", count);
      cuda_mentions +=
          mention(is_core ? "map_cores_on_cuda<" + name + '>' : "CudaLoop<" + name + ">::map", "cuda", count);
      ++count;
    }
  }

  constexpr std::string_view open = "namespace ufkit::sdk::detail {\n\n";
  constexpr std::string_view close = "\n}  // namespace ufkit::sdk::detail\n";
  return {
      .loops = concat(banner, "#pragma once\n\n#include \"ufkit/sdk/detail/core_loop.hpp\"\n", includes, '\n',
                      open, types.str(), close),
      .cpu = concat(banner, "#include \"ufkit/sdk/detail/", has_cores ? "cpu_core_loop" : "cpu_loop",
                    ".hpp\"\n#include \"loops.hpp\"\n\n", open, cpu_mentions,
                    "\n#ifdef UFKIT_PLUGIN_HAS_CUDA\nextern const ufkit_entry_points cuda_loops[];\n"
                    "#define UFKIT_CUDA_LOOP(index) &cuda_loops[index]\n#else\n#define "
                    "UFKIT_CUDA_LOOP(index) nullptr\n#endif\n\n"
                    "const ufkit_loop records[] = {\n",
                    records.str(), "};\n\nconst ufkit_loop* const loops[] = {\n", pointers.str(),
                    "};\n\nconst ufkit_plugin plugin{sizeof(ufkit_plugin), UFKIT_ABI_VERSION, ", count,
                    ", loops};\n", close,
                    "\nconst ufkit_plugin* ufkit_plugin_entry() { return &ufkit::sdk::detail::plugin; }\n"),
      .cuda =
          concat(banner, "#include \"ufkit/sdk/detail/cuda/", has_cores ? "core_launch" : "launch",
                 ".hpp\"\n#include \"ufkit/sdk/detail/cuda/step_convention.hpp\"\n#include \"loops.hpp\"\n\n",
                 open, cuda_mentions,
                 "\nextern const char step_blob_name[] = UFKIT_DETAIL_STEP_BLOB_NAME;\nextern const "
                 "ufkit_blob step_blobs[];"
                 "\nextern const ufkit_entry_points cuda_loops[] = {\n",
                 cuda.str(), "};\n", close),
      .steps =
          emit_steps(steps, concat(types.str(), output_folder, sources_text(table, file)), output_folder),
  };
}

}  // namespace ufkit::generator
