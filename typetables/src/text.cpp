#include "typetables/src/text.hpp"

#include <algorithm>
#include <cctype>
#include <iomanip>

namespace ufkit::detail {
namespace {

constexpr std::size_t longest_shown = 80;

/// Levenshtein's distance, doubled, so that a change of case can cost half an edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = 2 * j;
  for (const char letter : a) {
    std::size_t diagonal = row[0];
    row[0] += 2;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t change = (letter == b[j] ? 0 : 1) + (lower(letter) == lower(b[j]) ? 0 : 1);
      const std::size_t best = std::min({diagonal + change, row[j] + 2, row[j + 1] + 2});
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row.back();
}

}  // namespace

std::string quote(std::string_view text) {
  std::ostringstream out;
  out << '"' << std::hex << std::setfill('0');
  for (const char c : text.substr(0, longest_shown)) {
    if (std::iscntrl(static_cast<unsigned char>(c)) != 0) {
      out << "\\x" << std::setw(2) << static_cast<int>(static_cast<unsigned char>(c));
    } else {
      out << c;
    }
  }
  out << (text.size() > longest_shown ? "...\"" : "\"");
  return out.str();
}

std::string count_of(std::size_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) text.append(i == 0 ? "" : separator).append(words[i]);
  return text;
}

std::string suggest(std::string_view word, const std::vector<std::string>& candidates) {
  if (candidates.empty()) return "";
  const auto nearest = std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
    return edit_distance(word.substr(0, longest_shown), candidate);
  });
  return concat("; did you mean ", quote(*nearest), '?');
}

}  // namespace ufkit::detail
