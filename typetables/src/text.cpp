#include "typetables/src/text.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <cstdint>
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

/// Controls beyond ASCII, and the odd spaces that come with text pasted from a web page.
bool is_invisible(std::uint32_t point) {
  return (point >= 0x80 && point <= 0xa0) || point == 0xad || (point >= 0x2000 && point <= 0x200f) ||
         (point >= 0x2028 && point <= 0x202f) || point == 0x3000 || point == 0xfeff;
}

std::string escaped(std::string_view prefix, int digits, std::uint32_t value) {
  return concat(prefix, std::hex, std::setfill('0'), std::setw(digits), value);
}

}  // namespace

std::string printable(std::string_view text, std::size_t longest) {
  namespace utf = boost::locale::utf;
  std::string shown;
  for (const auto* next = text.begin(); next != text.end();) {
    if (shown.size() >= longest) return shown + "...";
    const auto* end = next;
    const utf::code_point point = utf::utf_traits<char>::decode(end, text.end());
    if (point < 0x20 || point == 0x7f || !utf::is_valid_codepoint(point)) {
      shown += escaped("\\x", 2, static_cast<unsigned char>(*next++));
    } else {
      shown += is_invisible(point) ? escaped("\\u", 4, point) : std::string(next, end);
      next = end;
    }
  }
  return shown;
}

std::string quote(std::string_view text) { return '"' + printable(text, longest_shown) + '"'; }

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
