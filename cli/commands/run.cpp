#include <algorithm>
#include <cstring>
#include <variant>

#include "commands/commands.hpp"
#include "commands/keywords.hpp"
#include "commands/lookup.hpp"
#include "commands/plan.hpp"
#include "io/console.hpp"
#include "io/output_files.hpp"
#include "npy/header.hpp"
#include "npy/read.hpp"
#include "npy/write.hpp"
#include "text/array_text.hpp"
#include "text/literal.hpp"
#include "ufkit/creation.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::cli {
namespace {

std::string count_of(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

void check_counts(const UfuncInfo& ufunc, const RunRequest& request) {
  if (request.inputs.size() != ufunc.nin()) {
    throw TypeError(request.name + " takes " + count_of(ufunc.nin(), "input") + ", not " +
                    std::to_string(request.inputs.size()));
  }
  if (!request.outputs.empty() && request.outputs.size() != ufunc.nout()) {
    throw TypeError(request.name + " has " + count_of(ufunc.nout(), "output") + ", but -o was given " +
                    count_of(request.outputs.size(), "time") + "; give it once for each, or not at all");
  }
}

Array to_array(const ListLiteral& list) {
  Array array = empty(list.shape, list.dtype);
  const auto size = static_cast<std::size_t>(item_size(list.dtype));
  for (std::size_t i = 0; i < list.values.size(); ++i)
    std::memcpy(static_cast<char*>(array.data()) + i * size, list.values[i].data(), size);
  return array;
}

/// It goes by the text alone, so that the meaning of a command does not depend on which files exist.
Input read_input(const std::string& text) {
  if (is_number_literal(text)) return parse_number_literal(text);
  if (is_list_literal(text) && !text.ends_with(".npy")) return to_array(parse_list_literal(text));
  return read_npy(text);
}

InputType type_of(const Input& input) {
  const auto* scalar = std::get_if<Scalar>(&input);
  return scalar != nullptr ? scalar->type() : std::get<Array>(input).dtype();
}

/// Unlike `resolve`, this may open the library, so "auto" can also pass over a GPU that it has no code for.
Plan plan_run(const Ufunc& ufunc, const std::vector<Input>& inputs, CallSettings settings) {
  std::vector<InputType> types;
  types.reserve(inputs.size());
  for (const Input& input : inputs) types.push_back(type_of(input));

  Plan plan = plan_call(ufunc, types, settings);
  if (settings.device || plan.device.is_cpu()) return plan;
  if (std::ranges::count(ufunc.devices(), DeviceKind::cuda) > 0) return plan;
  settings.device = Device::cpu();
  plan = plan_call(ufunc, types, settings);
  plan.why_cpu = "the plugin '" + ufunc.plugin_name() + "' has no CUDA code";
  return plan;
}

void check_storable(const std::vector<DType>& dtypes, const std::vector<std::string>& paths) {
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (npy_can_hold(dtypes[i])) continue;
    throw TypeError(paths[i] + ": a .npy file cannot hold " + std::string(to_string(dtypes[i])) +
                    "; ask for --dtype float32, or leave out -o to print the result");
  }
}

std::vector<Array> compute(const Ufunc& ufunc, const std::vector<Input>& inputs, const ResolveOptions& types,
                           CallOptions options, Device device) {
  options.dtype = types.dtype;
  options.signature = types.signature;
  options.casting = types.casting;
  options.device = device;
  const Results results = ufunc.call(inputs, options);
  std::vector<Array> on_host;
  for (const Array& result : results) on_host.push_back(result.to_device(Device::cpu()));
  Queue::of(device).synchronize();
  return on_host;
}

void report(const std::string& name, const Plan& plan) {
  const DeviceInfo info = describe(plan.device);
  const std::string hardware = plan.device.is_cpu() ? info.architecture : info.name;
  print_note(name + ": " + summarize(plan.resolution, to_string(plan.device) + " (" + hardware + ")"));
  if (plan.why_cpu) print_note(name + ": used the CPU because " + *plan.why_cpu);
}

}  // namespace

void run_ufunc(const RunRequest& request) {
  const Ufunc ufunc = find_ufunc(request.name);
  check_counts(ufunc, request);
  const CallSettings settings = parse_call_flags(request.flags, ufunc);
  const CallOptions keywords = parse_keyword_flags(request.keywords);
  OutputFiles files(request.outputs);

  std::vector<Input> inputs;
  inputs.reserve(request.inputs.size());
  for (const std::string& text : request.inputs) inputs.push_back(read_input(text));
  const Plan plan = plan_run(ufunc, inputs, settings);
  check_storable(plan.resolution.loop.outputs, request.outputs);

  const std::vector<Array> results = compute(ufunc, inputs, settings.options, keywords, plan.device);
  if (request.outputs.empty()) {
    for (const Array& result : results) print(array_text(result));
  } else {
    files.commit([&](std::size_t index, const File& file) { write_npy(results[index], file); });
  }
  report(request.name, plan);
}

}  // namespace ufkit::cli
