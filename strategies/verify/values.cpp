#include "verify/values.hpp"

#include <fmt/format.h>

#include <bit>
#include <cctype>
#include <charconv>

#include "gray/error.hpp"

namespace gray {
namespace {

bool consists_of(std::string_view text, std::string_view alphabet) {
  return !text.empty() && text.find_first_not_of(alphabet) == std::string_view::npos;
}

// Programming languages let these stand between digits.
std::string ungrouped(std::string_view digits) {
  std::string plain(digits);
  if (!digits.starts_with('_')) std::erase_if(plain, [](char c) { return c == '_' || c == '\''; });
  return plain;
}

std::optional<std::uint64_t> number_in(std::string_view digits, int base) {
  const std::string plain = ungrouped(digits.substr(0, digits.find_last_not_of("uUL") + 1));
  const char* const end = plain.data() + plain.size();
  std::uint64_t number = 0;
  const auto parsed = std::from_chars(plain.data(), end, number, base);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> literal_in(std::string_view word) {
  if (word.size() < 3) return std::nullopt;
  const auto letter = [word](std::size_t at) { return std::tolower(word[at] & 0x7F); };
  if (word[0] == '0' && letter(1) == 'x') return number_in(word.substr(2), 16);
  if (word[0] == '0' && letter(1) == 'b') return number_in(word.substr(2), 2);

  const std::size_t mark = word.find('\'');
  if (mark == std::string_view::npos || mark + 2 >= word.size()) return std::nullopt;
  const int base = letter(mark + 1) == 'b' ? 2 : letter(mark + 1) == 'h' ? 16 : 10;
  if (base == 10 && letter(mark + 1) != 'd') return std::nullopt;
  const auto width = number_in(word.substr(0, mark), 10);
  const auto number = number_in(word.substr(mark + 2), base);
  // Verilog would drop the bits that do not fit.
  const bool fits = width && number && 64U - std::countl_zero(*number) <= *width;
  return fits ? number : std::nullopt;
}

std::optional<std::uint64_t> number_of(std::string_view word, Spelling spelling) {
  if (spelling.has_letters()) {
    // Among letters, "0x1" may be a slip or a pattern.
    const bool like_letters = std::ssize(word) == spelling.n && consists_of(word, "01xX");
    return like_letters ? std::nullopt : literal_in(word);
  }
  if (const auto literal = literal_in(word)) return literal;
  // As from a column of floats. With three zeros, the point may be separating thousands.
  if (word.ends_with(".0") || word.ends_with(".00")) word = word.substr(0, word.rfind('.'));
  return number_in(word, 10);
}

State most_of(Spelling spelling) {
  return spelling.format == Format::flips ? spelling.n - 1 : state_mask(spelling.n);
}

std::string_view hint_for(std::string_view word, Spelling spelling) {
  if (spelling.has_letters()) {
    return consists_of(word, "01") && std::ssize(word) < spelling.n
               ? "; if a spreadsheet has dropped leading zeros, save the column as text"
               : "";
  }
  if (consists_of(word, "OXox")) return "; for letters, give --format ox";
  if (consists_of(word, "01") && std::ssize(word) == spelling.n) {
    return "; for binary digits, give --format bits";
  }
  if (consists_of(word, "0123456789")) {
    return spelling.format == Format::flips ? "; bits count from 0, and flips need separators" : "";
  }
  if (consists_of(word, "0123456789.eE+") && word.find('+') != std::string_view::npos) {
    return "; save numbers in full, without an exponent";
  }
  return consists_of(word, "0123456789abcdefABCDEF") ? "; write 0x before hexadecimal numbers" : "";
}

}  // namespace

bool is_literal(std::string_view word) { return literal_in(word).has_value(); }

std::optional<State> value_of(std::string_view word, Spelling spelling) {
  if (spelling.has_letters()) {
    const std::string letters = ungrouped(word);
    const bool spelt = consists_of(letters, "01") || consists_of(letters, "OXox");
    if (spelt && std::ssize(letters) == spelling.n) return parse_state(letters, spelling);
  }
  const auto number = number_of(word, spelling);
  if (number && *number <= most_of(spelling)) return static_cast<State>(*number);
  return std::nullopt;
}

bool is_out_of_range(std::string_view word, Spelling spelling) {
  if (!spelling.has_letters()) {
    if (word.starts_with('-')) word.remove_prefix(1);
    // "01" has no sign of its base, and as flips it may be two.
    if (word.size() > 1 && word[0] == '0' && !is_literal(word)) return false;
    return number_of(word, spelling).has_value();
  }
  const bool too_long = consists_of(word, "01") && std::ssize(word) > spelling.n;
  return too_long || consists_of(word, "OXox") || number_of(word, spelling);
}

std::string complaint_about(std::string_view word, Spelling spelling) {
  const std::string_view what = spelling.format == Format::flips ? "a flipped bit" : "a state";
  std::string cause = fmt::format("{} must be a whole number from 0 to {}, not {}", what,
                                  most_of(spelling), quote(word));
  try {
    if (spelling.has_letters() && !number_of(word, spelling)) parse_state(word, spelling);
  } catch (const Error& error) {
    cause = error.what();
  }
  return cause.append(hint_for(word, spelling));
}

}  // namespace gray
