// Calling a ufunc.
#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "ufkit/array.hpp"
#include "ufkit/registry.hpp"
#include "ufkit/small_list.hpp"

namespace ufkit {

using Input = std::variant<Array, Scalar>;
template <class T>
concept InputLike = std::convertible_to<const T&, Input>;

/// One array, or an entry for each output, with std::nullopt for those to allocate.
using Outputs = SmallList<std::optional<Array>>;
using Results = SmallList<Array>;

/// What becomes of the failures that a body signals.
enum class Errors : std::uint8_t {
  /// The call waits for its work, and throws SignalledError for the first. The outputs are then unspecified.
  raise,
  /// The outputs keep what the body wrote, and the call does not wait.
  ignore,
};

/// A new output that a call is about to need.
struct OutputRequest {
  /// Counts among the outputs.
  std::size_t index = 0;
  DType dtype{};
  Shape shape{};
  /// Those that `order` asks for.
  Strides strides{};
  /// Where the result is to end up.
  Queue queue{};
};

/// Gives a writable array of that dtype and shape, on that device, which shares no memory with an operand; or
/// nothing, to leave it to ufkit. It is called on the caller's thread, before any output is written.
using Allocator = std::function<std::optional<Array>(OutputRequest)>;

/// NumPy's keywords, and where to run.
struct CallOptions {
  Outputs out{};
  /// A bool array. Where it is false, a given output keeps its value and a new one is uninitialised.
  /// A gufunc takes none.
  std::optional<Array> where{};
  std::optional<DType> dtype{};
  TypeSignature signature{};
  Casting casting = Casting::same_kind;
  /// The layout of new outputs.
  Order order = Order::K;
  /// For a gufunc: where the core dimensions are, if they are not the last axes.
  CoreAxes axes{};
  /// The same, for a gufunc with just one core dimension.
  std::optional<std::int64_t> axis{};
  /// For a gufunc whose outputs have no core dimensions: leaves the inputs' in them, with size 1.
  bool keepdims = false;
  /// `{{"tol", 1e-9}, {"k", 4}}`.
  std::vector<Keyword> params{};
  Errors errors = Errors::raise;
  /// The most bytes of a gufunc's scratch to hold at once. A single core may still take more.
  std::int64_t scratch_limit = std::int64_t{256} << 20;
  /// Either of these runs the call there, and operands from elsewhere are copied in and back. New outputs
  /// stay there, unless every array in the call is in host memory. Without them, the call runs on the queue
  /// of `out`, else of its first array, and arrays on different devices are a PlacementError.
  std::optional<Device> device{};
  std::optional<Queue> queue{};
  /// For results that belong in another library's memory.
  Allocator allocator{};
};

/// Calls are thread-safe, and one that is refused leaves its outputs untouched.
class Ufunc : public UfuncInfo {
 public:
  Ufunc(UfuncInfo info) : UfuncInfo(std::move(info)) {}

  /// For a ufunc with one output. Scalars alone give a 0-d array.
  template <InputLike X>
  Array operator()(const X& x, const CallOptions& options = {}) const {
    return call_for_one({x}, options);
  }
  template <InputLike X, InputLike Y>
  Array operator()(const X& x, const Y& y, const CallOptions& options = {}) const {
    return call_for_one({x, y}, options);
  }
  template <InputLike X, InputLike Y, InputLike Z>
  Array operator()(const X& x, const Y& y, const Z& z, const CallOptions& options = {}) const {
    return call_for_one({x, y, z}, options);
  }

  /// For any number of inputs and outputs. As in NumPy, outputs may follow the inputs instead of being in
  /// `out`.
  Results call(std::span<const Input> inputs, const CallOptions& options = {}) const;
  Results call(std::initializer_list<Input> inputs, const CallOptions& options = {}) const {
    return call(std::span(inputs.begin(), inputs.size()), options);
  }

 private:
  Array call_for_one(std::initializer_list<Input> inputs, const CallOptions& options) const;
};

/// By "name" or "plugin.name", from the global registry. Throws NotFoundError.
Ufunc ufunc(std::string_view name);

/// The ufuncs that one `load` found, whether or not other plugins hold their names.
class Namespace : public LoadResult {
 public:
  explicit Namespace(LoadResult loaded) : LoadResult(std::move(loaded)) {}

  /// By "name" or "plugin.name". Throws NotFoundError.
  Ufunc ufunc(std::string_view name) const;
};

/// Adds a table, or a folder of them, to the global registry: see `Registry::load`.
Namespace load(const std::filesystem::path& path);

}  // namespace ufkit
