// place -> resolve -> broadcast -> allocate -> guard overlap -> simplify -> launch
//
// Nothing is written to an output before the launch, so a refused call leaves them untouched.
#include "core/src/dispatch/dispatch.hpp"

#include "core/src/dispatch/broadcast.hpp"
#include "core/src/dispatch/launch.hpp"
#include "core/src/dispatch/overlap.hpp"
#include "core/src/dispatch/place.hpp"
#include "core/src/dispatch/staging.hpp"
#include "typetables/src/text.hpp"

namespace ufkit::detail {
namespace {

const Resolution& resolve_call(const UfuncEntry& ufunc, std::span<const Input> inputs,
                               const CallOptions& options, DeviceKind device) {
  PerOperand<InputType> types;
  for (const Input& input : inputs) {
    const auto* scalar = std::get_if<Scalar>(&input);
    if (scalar == nullptr) {
      types.push_back(state_of(std::get<Array>(input)).dtype);
    } else {
      types.push_back(inputs.size() == 1 ? scalar->dtype() : scalar->type());
    }
  }
  PerOperand<std::optional<DType>> out;
  for (const auto& given : options.out)
    out.push_back(given ? std::optional(state_of(*given).dtype) : std::nullopt);
  return ufunc.resolve({{types.data(), types.size()},
                        {out.data(), out.size()},
                        options.dtype,
                        &options.signature,
                        options.casting,
                        device});
}

BoundLoop bind(const UfuncEntry& ufunc, const Resolution& resolution, DeviceKind device) {
  const ufkit_entry_points& code = ufunc.bind(resolution.index).on(device);
  if (code.map == nullptr) {
    throw DeviceError(concat(
        ufunc.spec().name, ": ", ufunc.library_path().string(), " has no ", to_string(device),
        " code for the loop ", to_string(resolution.loop),
        device == DeviceKind::cuda ? ". Build the plugin with nvcc, or run on the cpu" : ". Run it on cuda"));
  }
  return {ufunc.spec().name, resolution.loop, code};
}

void check_outputs_and_mask(std::string_view ufunc, const GivenArrays& arrays) {
  for (const GivenArray& given : arrays) {
    if (given.role == GivenArray::Role::mask && given.state().dtype != DType::bool_) {
      throw TypeError(concat(ufunc, ": where must be bool, not ", to_string(given.state().dtype),
                             ". Convert it with astype"));
    }
    if (given.role != GivenArray::Role::output) continue;
    if (const char* problem = why_not_writable(*given.array))
      throw ValueError(concat(ufunc, ": ", given.name(), ' ', problem));
    for (const GivenArray* earlier = arrays.data(); earlier != &given; ++earlier) {
      if (earlier->array->device() == given.array->device() &&
          overlap(earlier->state().view(), given.state().view()) == Overlap::yes) {
        throw ValueError(
            concat(ufunc, ": ", earlier->name(), " and ", given.name(), " share memory. Give each its own"));
      }
    }
  }
}

/// Scalars go to the loop in its own types. The list has an entry for each scalar input, in order.
Scalars convert_scalars(const BoundLoop& loop, std::span<const Input> inputs) {
  Scalars scalars;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto* scalar = std::get_if<Scalar>(&inputs[i]);
    if (scalar == nullptr) continue;
    try {
      scalars.push_back((inputs.size() == 1 ? Scalar(scalar->dtype(), scalar->data()) : *scalar)
                            .astype(loop.types.inputs[i]));
    } catch (const OverflowError& error) {
      throw OverflowError(
          concat(loop.name, ": input ", i, ": ", error.what(), ". Choose a wider loop with dtype"));
    }
  }
  return scalars;
}

}  // namespace

Results dispatch(const UfuncEntry& ufunc, std::span<const Input> inputs, const CallOptions& options) {
  const std::string_view name = ufunc.spec().name;

  const GivenArrays arrays = given_arrays(inputs, options);
  const Placement placement = place(name, arrays, options);
  const DeviceKind device = placement.queue.device().kind();
  const Resolution& resolution = resolve_call(ufunc, inputs, options, device);
  const Sizes shape = broadcast(name, arrays);
  check_outputs_and_mask(name, arrays);
  const BoundLoop loop = bind(ufunc, resolution, device);
  const auto scalars = convert_scalars(loop, inputs);

  Staging staging(placement, options);
  staging.add_inputs(inputs, scalars);
  staging.add_outputs(arrays, shape, resolution.loop.outputs);
  if (element_count(shape) > 0) {
    staging.guard_overlap();
    launch(staging.plan(shape), loop, placement.queue);
  }
  return staging.deliver();
}

}  // namespace ufkit::detail
