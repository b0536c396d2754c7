#include "typetables/src/core_signature.hpp"

#include "typetables/src/loop_types.hpp"
#include "typetables/src/tokens.hpp"

namespace ufkit::detail {
namespace {

constexpr std::size_t max_core_dims = 16;

std::size_t read_dim(Tokens& tokens, CoreSignature& signature, bool is_input) {
  const std::string_view word = tokens.word();
  const auto fixed = tokens.number_in(word);
  if (fixed == 0) tokens.fail("a fixed size must be at least 1");
  const CoreDim dim{fixed ? std::to_string(*fixed) : std::string(word), fixed.value_or(0), tokens.accept("?"),
                    is_input};
  signature.text += dim.name + (dim.is_optional ? "?" : "");

  const auto known = std::ranges::find(signature.dims, dim.name, &CoreDim::name);
  const auto position = static_cast<std::size_t>(known - signature.dims.begin());
  if (known == signature.dims.end()) {
    signature.dims.push_back(dim);
  } else if (known->is_optional != dim.is_optional) {
    tokens.fail(concat(printable(dim.name, 80), " must have a \"?\" at every use, or at none"));
  }
  return position;
}

void read_operands(Tokens& tokens, CoreSignature& signature, bool are_inputs) {
  const auto accept = [&](std::string_view token) {
    const bool found = tokens.accept(token);
    if (found) signature.text += token;
    return found;
  };
  do {
    if (signature.operands.size() == max_operands)
      tokens.fail(concat("more than ", max_operands, " operands"));
    if (!accept("(")) tokens.fail("expected \"(\"");
    std::vector<std::size_t>& dims = signature.operands.emplace_back();
    if (accept(")")) continue;
    do {
      if (dims.size() == max_core_dims)
        tokens.fail(concat("more than ", max_core_dims, " core dimensions in one operand"));
      dims.push_back(read_dim(tokens, signature, are_inputs));
    } while (accept(","));
    if (!accept(")")) tokens.fail(R"x(expected "," or ")". A size that is computed goes in "dims")x");
  } while (accept(","));
}

}  // namespace

CoreSignature parse_core_signature(std::string_view text) {
  Tokens tokens(text);
  CoreSignature signature;
  read_operands(tokens, signature, true);
  signature.input_count = signature.operands.size();
  tokens.expect("->");
  signature.text += "->";
  read_operands(tokens, signature, false);
  tokens.expect_end();
  return signature;
}

}  // namespace ufkit::detail
