#include "verify/words.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "verify/values.hpp"
#include "verify/vocabulary.hpp"

namespace gray {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view digits = "0123456789";
constexpr std::string_view no_break_space = "\xC2\xA0";

// It has letters, and most of it is what no state has, or it sets something, as in "n=10".
bool is_prose_word(std::string_view word) {
  const auto foreign = std::count_if(word.begin(), word.end(), [](char c) {
    return "OXox0123456789"sv.find(c) == std::string_view::npos;
  });
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; };
  const bool is_wide_digit = word >= "\xEF\xBC\x90" && word < "\xEF\xBC\x9A";
  if (word.starts_with('#') || is_wide_digit) return false;
  return std::any_of(word.begin(), word.end(), is_letter) && !is_missing_value(word) &&
         !is_literal(word) &&
         (2 * foreign > std::ssize(word) || word.find('=') != std::string_view::npos);
}

bool is_alphanumeric(unsigned char c) { return std::isalnum(c) != 0; }

// An apostrophe is a quote, but not in 4'b0110 or 0b0110'1001.
bool continues_a_literal(std::string_view word, std::string_view rest) {
  if (rest.size() < 2 || rest[0] != '\'' || word.empty()) return false;
  if (word.starts_with("0b") || word.starts_with("0x")) return is_alphanumeric(rest[1]);
  return is_number(word) && "bBdDhH"sv.find(rest[1]) != std::string_view::npos;
}

// Whether the quote there has a partner in its line. Without one it hides no comment.
bool quote_closes_at(std::string_view text) {
  const std::size_t end = text.find_first_of("\"\r\n", 1);
  return end != std::string_view::npos && text[end] == '"';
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

bool comment_at(std::string_view text) {
  if (text.starts_with("//") || text.starts_with("dtype=")) return true;
  constexpr std::array errors{"#N/A"sv,  "#DIV/0!"sv, "#NAME?"sv, "#NULL!"sv,  "#NUM!"sv,
                              "#REF!"sv, "#VALUE!"sv, "#CALC!"sv, "#SPILL!"sv, "#ERROR!"sv};
  return text.starts_with('#') &&
         std::ranges::none_of(errors, [text](auto error) { return text.starts_with(error); });
}

std::string_view row_at(std::string_view text) {
  bool quoted = false;
  std::size_t size = 0;
  for (char before = ' '; size < text.size(); before = text[size++]) {
    const std::string_view rest = text.substr(size);
    if (rest.front() == '\r' || rest.front() == '\n') break;
    if (rest.front() == '"') quoted = !quoted && quote_closes_at(rest);
    const bool in_address = before == ':' && rest.starts_with("//");
    const bool opens_block = rest.starts_with("/*") && !is_alphanumeric(before);
    if (!quoted && !in_address && (opens_block || comment_at(rest))) break;
  }
  return text.substr(0, size);
}

std::string_view word_at(std::string_view text) {
  const std::size_t most = std::min(text.size(), longest_word);
  std::size_t size = 0;
  for (; size < most; ++size) {
    const std::string_view rest = text.substr(size);
    if (comment_at(rest)) break;
    if (separator_at(rest) != 0 && !continues_a_literal(text.substr(0, size), rest)) break;
  }
  return text.substr(0, size);
}

Words words_in(std::string_view text, std::size_t most) {
  Words words;
  while (!text.empty() && words.size() < most) {
    const std::string_view word = word_at(text);
    if (!word.empty()) words.push_back(word);
    text.remove_prefix(std::max({word.size(), separator_at(text), std::size_t{1}}));
  }
  return words;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && separator_at(text) != 0) text.remove_prefix(separator_at(text));
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t separator = separator_at(text.substr(at));
    at += std::max<std::size_t>(separator, 1);
    if (separator == 0) end = at;
  }
  return text.substr(0, end);
}

bool is_decoration(std::string_view word) {
  const bool is_rule = word.size() >= 3 && word.find_first_not_of("-=+:") == std::string_view::npos;
  return is_rule || word == ">>>" || word == "$";
}

bool is_blank(std::string_view row) {
  const bool is_rule = row.find('|') != std::string_view::npos &&
                       row.find_first_not_of("|-: ") == std::string_view::npos;
  return is_rule || std::ranges::all_of(words_in(row), is_decoration);
}

bool is_prose(std::string_view text) {
  const Words words = words_in(text);
  return !words.empty() && (is_prose_word(words.front()) ||
                            2 * std::ranges::count_if(words, is_prose_word) >= std::ssize(words));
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
