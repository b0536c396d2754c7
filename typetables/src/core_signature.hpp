// The grammar of a gufunc's core dimensions, which is NumPy's: "(m?,n),(n,3)->(m?)".
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ufkit::detail {

struct CoreDim {
  /// For a fixed dimension, its digits.
  std::string name;
  /// Zero unless it is fixed.
  std::int64_t fixed_size = 0;
  bool is_optional = false;
  bool is_in_an_input = false;
};

struct CoreSignature {
  /// With no spaces.
  std::string text;
  /// In order of first appearance.
  std::vector<CoreDim> dims;
  /// For each input and then each output, positions in `dims`.
  std::vector<std::vector<std::size_t>> operands;
  std::size_t input_count = 0;
};

/// Throws ValueError, with the column.
CoreSignature parse_core_signature(std::string_view text);

}  // namespace ufkit::detail
