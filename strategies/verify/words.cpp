#include "verify/words.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "verify/vocabulary.hpp"

namespace gray {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view digits = "0123456789";
constexpr std::string_view no_break_space = "\xC2\xA0";

// Prose, as opposed to a mistyped state: it has letters, and most of it is what no state has, or it
// sets something, as in "n=10".
bool is_prose(std::string_view word) {
  const auto foreign = std::count_if(word.begin(), word.end(), [](char c) {
    return "OXox0123456789"sv.find(c) == std::string_view::npos;
  });
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; };
  return std::any_of(word.begin(), word.end(), is_letter) && !is_missing_value(word) &&
         (2 * foreign > std::ssize(word) || word.find('=') != std::string_view::npos);
}

// Whether it begins with prose, or at least half of its words are.
bool is_mostly_prose(std::string_view text) {
  const std::vector<std::string_view> words = words_in(text);
  return !words.empty() &&
         (is_prose(words.front()) ||
          2 * std::count_if(words.begin(), words.end(), is_prose) >= std::ssize(words));
}

}  // namespace

std::size_t separator_at(std::string_view text) {
  static constexpr auto single = [] {
    std::array<bool, 256> table{};
    for (const char c : " \t\r\n\f\v,;|[](){}\"'`\x1A"sv) table[c] = true;  // 1A ends a DOS file
    return table;
  }();
  if (text.starts_with("\r\n")) return 2;
  if (single[static_cast<unsigned char>(text.front())]) return 1;
  for (const std::string_view wide : {byte_order_mark, no_break_space, "->"sv}) {
    if (text.starts_with(wide)) return wide.size();
  }
  return 0;
}

bool is_comment(std::string_view text) {
  constexpr std::array errors{"#N/A"sv,  "#DIV/0!"sv, "#NAME?"sv, "#NULL!"sv,  "#NUM!"sv,
                              "#REF!"sv, "#VALUE!"sv, "#CALC!"sv, "#SPILL!"sv, "#ERROR!"sv};
  return text.starts_with('#') &&
         std::ranges::none_of(errors, [text](auto error) { return text.starts_with(error); });
}

bool is_blank(std::string_view line) {
  while (!line.empty() && separator_at(line) != 0) line.remove_prefix(separator_at(line));
  return line.empty() || is_comment(line);
}

std::string_view word_at(std::string_view text) {
  const std::size_t most = std::min(text.size(), longest_word);
  std::size_t size = 0;
  while (size < most && !is_comment(text.substr(size)) && separator_at(text.substr(size)) == 0)
    ++size;
  return text.substr(0, size);
}

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::string_view word = word_at(text);
    if (!word.empty()) words.push_back(word);
    text.remove_prefix(std::max({word.size(), separator_at(text), std::size_t{1}}));
  }
  return words;
}

std::string_view title_at(std::string_view text) {
  std::string_view line = text.substr(0, longest_word);
  line = line.substr(0, line.find_first_of("\r\n#"));
  const std::size_t list = line.find('[');
  if (list != std::string_view::npos && !is_mostly_prose(line.substr(list)))
    line = line.substr(0, list);
  return line.size() < longest_word && is_mostly_prose(line) ? line : std::string_view();
}

std::string_view thousands_at(std::string_view text) {
  const auto digits_from = [text](std::size_t at) {
    return std::min(text.substr(at, 4).find_first_not_of(digits), text.substr(at, 4).size());
  };
  std::size_t size = digits_from(0);
  if (size == 0 || size > 3 || text.front() == '0') return {};
  for (; size < longest_word && text.substr(size, 1) == "," && digits_from(size + 1) != 0;
       size += 4) {
    if (digits_from(size + 1) != 3) return {};
  }
  return size > 3 ? text.substr(0, size) : std::string_view();
}

}  // namespace gray
