#include <algorithm>
#include <cstring>
#include <functional>
#include <variant>

#include "commands/commands.hpp"
#include "commands/keywords.hpp"
#include "commands/lookup.hpp"
#include "commands/plan.hpp"
#include "commands/running.hpp"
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

/// Empty for a plain call.
std::string method_flag(const MethodFlags& flags) {
  return flags.reduce ? "--reduce" : flags.accumulate ? "--accumulate" : "";
}

void check_counts(const UfuncInfo& ufunc, const RunRequest& request) {
  const std::string flag = method_flag(request.method);
  if (!flag.empty() && (ufunc.nin() != 2 || ufunc.nout() != 1 || ufunc.signature())) {
    throw TypeError(flag + " needs an elementwise ufunc with two inputs and one output, which " +
                    request.name + " is not");
  }
  if (const std::size_t wanted = flag.empty() ? ufunc.nin() : 1; request.inputs.size() != wanted) {
    throw TypeError((flag.empty() ? request.name : flag) + " takes " + count_of(wanted, "input") + ", not " +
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

std::vector<Input> read_inputs(const RunRequest& request) {
  std::vector<Input> inputs;
  inputs.reserve(request.inputs.size());
  for (const std::string& text : request.inputs) inputs.push_back(read_input(text));
  return inputs;
}

std::vector<InputType> types_of(const std::vector<Input>& inputs) {
  std::vector<InputType> types;
  types.reserve(inputs.size());
  for (const Input& input : inputs) {
    const auto* scalar = std::get_if<Scalar>(&input);
    types.push_back(scalar != nullptr ? scalar->type() : std::get<Array>(input).dtype());
  }
  return types;
}

/// Unlike `resolve`, this may open the library, so "auto" can also pass over a GPU that it has no code for.
Plan plan_run(const Ufunc& ufunc, const std::vector<InputType>& types, CallSettings settings) {
  Plan plan = plan_call(ufunc, types, settings);
  if (settings.device || plan.device.is_cpu()) return plan;
  if (std::ranges::count(ufunc.devices(), DeviceKind::cuda) > 0) return plan;
  settings.device = Device::cpu();
  plan = plan_call(ufunc, types, settings);
  plan.why_cpu = (ufunc.plugin_name().empty() ? "a step" : "the plugin '" + ufunc.plugin_name() + "'") +
                 " has no CUDA code";
  return plan;
}

void check_storable(const std::vector<DType>& dtypes, const std::vector<std::string>& paths) {
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (npy_can_hold(dtypes[i])) continue;
    throw TypeError(paths[i] + ": a .npy file cannot hold " + std::string(to_string(dtypes[i])) +
                    "; ask for --dtype float32, or leave out -o to print the result");
  }
}

Array as_array(const Input& input) {
  const auto* scalar = std::get_if<Scalar>(&input);
  return scalar != nullptr ? full({}, *scalar) : std::get<Array>(input);
}

using Work = std::function<Results(const std::vector<Input>& inputs, Device device)>;

/// The call or method that the flags ask for. They are parsed now, before any file is read.
Work choose_work(const Ufunc& ufunc, const RunRequest& request, const ResolveOptions& types) {
  const auto with = [&](auto options, auto run) -> Work {
    options.dtype = types.dtype;
    return [=](const std::vector<Input>& inputs, Device device) mutable {
      options.device = device;
      return run(inputs, options);
    };
  };
  if (request.method.reduce) {
    return with(parse_reduce_flags(request.keywords, request.method.initial),
                [=](const auto& inputs, const auto& options) {
                  return Results{ufunc.reduce(as_array(inputs[0]), options)};
                });
  }
  if (request.method.accumulate) {
    return with(parse_accumulate_flags(request.keywords), [=](const auto& inputs, const auto& options) {
      return Results{ufunc.accumulate(as_array(inputs[0]), options)};
    });
  }
  CallOptions call = parse_keyword_flags(request.keywords);
  call.signature = types.signature;
  call.casting = types.casting;
  return with(call, [=](const auto& inputs, const auto& options) { return ufunc.call(inputs, options); });
}

std::vector<Array> compute(const Work& work, const std::vector<Input>& inputs, Device device) {
  const Results results = work(inputs, device);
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

void run_ufunc(const RunRequest& request) { run_with(find_ufunc(request.name), request); }

void explain_with(const Fused& fused, const RunRequest& request) {
  const std::vector<InputType> types = types_of(read_inputs(request));
  const Plan plan = plan_run(fused, types, parse_call_flags(request.flags, fused));
  print(fused.explain(types, plan.device) + '\n');
}

void run_with(const Ufunc& ufunc, const RunRequest& request) {
  check_counts(ufunc, request);
  CallSettings settings = parse_call_flags(request.flags, ufunc);
  settings.is_reduction = request.method.reduce || request.method.accumulate;
  const Work work = choose_work(ufunc, request, settings.options);
  OutputFiles files(request.outputs);

  const std::vector<Input> inputs = read_inputs(request);
  const Plan plan = plan_run(ufunc, types_of(inputs), settings);
  check_storable(plan.resolution.loop.outputs, request.outputs);

  const std::vector<Array> results = compute(work, inputs, plan.device);
  if (request.outputs.empty()) {
    for (const Array& result : results) print(array_text(result));
  } else {
    files.commit([&](std::size_t index, const File& file) { write_npy(results[index], file); });
  }
  report(request.name, plan);
}

}  // namespace ufkit::cli
