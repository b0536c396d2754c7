#include "arrays/type_facts.hpp"

#include <unordered_map>

namespace ufkit::python {
namespace {

const dlpack::Exchange* find_exchange(nb::handle type) {
  constexpr const char* name = "dlpack_exchange_api";
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return nullptr;
  const auto* exchange = static_cast<const dlpack::Exchange*>(PyCapsule_GetPointer(capsule.ptr(), name));
  while (exchange != nullptr && exchange->major != dlpack::major_version) exchange = exchange->older;
  return exchange;
}

TypeFacts study(nb::handle type) {
  TypeFacts facts{.type = nb::borrow(type),
                  .has_array_wrap = nb::hasattr(type, "__array_wrap__"),
                  .exchange = find_exchange(type)};
  const nb::object library = from_package("_libraries", "library_of")(type);
  facts.overrides = nb::cast<bool>(from_package("_overrides", "has_override")(type));
  if (library.is_none()) return facts;
  const auto function = [&](const char* name) {
    nb::object value = library.attr(name);
    return value.is_none() ? nb::object() : value;
  };
  facts.has_library = true;
  facts.on_host = nb::cast<bool>(library.attr("on_host"));
  facts.immutable = nb::cast<bool>(library.attr("immutable"));
  facts.prepare = function("prepare");
  facts.capsule = function("capsule");
  facts.current_stream = function("current_stream");
  facts.empty = function("empty");
  facts.adopt = function("adopt");
  return facts;
}

}  // namespace

const TypeFacts& facts_of(nb::handle object) {
  // The GIL guards it. It is never destroyed, since Python has gone by then.
  static auto* const known = new std::unordered_map<PyObject*, TypeFacts>;
  const nb::handle type = object.type();
  if (const auto found = known->find(type.ptr()); found != known->end()) return found->second;
  TypeFacts facts = study(type);
  return known->emplace(type.ptr(), std::move(facts)).first->second;
}

}  // namespace ufkit::python
