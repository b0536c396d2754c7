#include <algorithm>

#include "targets.hpp"
#include "typetables/src/core_layout.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::fuzz {
namespace {

using detail::CoreSignature;

std::int64_t size_of(const CoreSignature& signature, std::size_t dim) {
  const std::int64_t fixed = signature.dims[dim].fixed_size;
  return fixed != 0 ? fixed : static_cast<std::int64_t>(dim) + 2;
}

/// Operands made to the signature's measure must match it, and give back its sizes.
void check_matching(const CoreSignature& signature) {
  const std::size_t inputs = signature.input_count;
  const detail::UfuncSpec ufunc = [&] {
    detail::UfuncSpec spec;
    spec.signature = signature;
    spec.loops.push_back({std::vector(inputs, DType::float32),
                          std::vector(signature.operands.size() - inputs, DType::float32)});
    return spec;
  }();
  const Shape batch{7, 1};
  std::vector<Shape> shapes;
  for (const auto& dims : signature.operands) {
    Shape& shape = shapes.emplace_back(batch);
    for (const std::size_t dim : dims) shape.push_back(size_of(signature, dim));
  }
  const auto first_output = shapes.begin() + static_cast<std::ptrdiff_t>(inputs);
  const ShapeOptions options{.out = {first_output, shapes.end()}};
  const auto layout = detail::match_cores(ufunc, {shapes.begin(), first_output}, options, {});
  require(layout.batch == batch, "the batch is what the cores leave");
  for (std::size_t dim = 0; dim < signature.dims.size(); ++dim)
    require(layout.dims[dim] == size_of(signature, dim), "each size is found");

  // With axes missing, optional dimensions drop out, or else the call is refused.
  for (Shape& shape : shapes) shape.resize(std::min(shape.size(), signature.text.size() % 4));
  unless_refused<Error>([&] { return detail::match_cores(ufunc, {shapes.begin(), first_output}, {}, {}); },
                        2000 + 2 * signature.text.size());
}

bool check(std::string_view input) {
  const auto signature = unless_refused<ValueError>([&] { return detail::parse_core_signature(input); });
  if (!signature) return false;
  const CoreSignature again = detail::parse_core_signature(signature->text);
  require(again.text == signature->text && again.operands == signature->operands &&
              again.input_count == signature->input_count,
          "the tidied text means the same");
  check_matching(*signature);
  return true;
}

}  // namespace

Target signature_target() {
  return {
      "signature",
      check,
      {"()->()", "(m?,n),(n,p?)->(m?,p?)", " ( n , 3 ) , (2?)\t-> (k), (n,n)", "(a,b,c,d),(),(04)->(d_1,2)"}};
}

}  // namespace ufkit::fuzz
