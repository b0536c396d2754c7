#include "text/columns.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>

namespace ufkit::cli {

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) text.append(i > 0 ? separator : "").append(items[i]);
  return text;
}

std::string without_controls(std::string text, std::string_view kept) {
  const auto is_unwanted = [&](char c) {
    return std::iscntrl(static_cast<unsigned char>(c)) != 0 && kept.find(c) == std::string_view::npos;
  };
  std::ranges::replace_if(text, is_unwanted, ' ');
  return text;
}

std::string align_columns(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (Row row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) row[i].resize(widths[i], ' ');
    const std::string line = without_controls(join(row, "  "));
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace ufkit::cli
