#include "verify/vocabulary.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

namespace gray {
namespace {

// The runs of letters, in lower case: "Row_ID" has "row" and "id".
std::vector<std::string> parts_of(std::string_view text) {
  std::vector<std::string> parts(1);
  for (const unsigned char c : text) {
    if (std::isalpha(c) != 0) {
      parts.back() += static_cast<char>(std::tolower(c));
    } else if (!parts.back().empty()) {
      parts.emplace_back();
    }
  }
  if (parts.back().empty()) parts.pop_back();
  return parts;
}

// A test of whether a part is one of those in `known`, which has a space around each.
auto among(std::string_view known) {
  return [known](const std::string& part) {
    return known.find(" " + part + " ") != std::string_view::npos;
  };
}

bool consists_of(std::string_view text, std::string_view known) {
  const std::vector<std::string> parts = parts_of(text);
  return !parts.empty() && std::ranges::all_of(parts, among(known));
}

}  // namespace

bool names_an_index(std::string_view name) {
  return consists_of(name, " i id idx index k line n no nr pos position row step unnamed ");
}

bool names_a_state(std::string_view name) {
  const std::vector<std::string> parts = parts_of(name);
  return !parts.empty() && parts.back() == "state";
}

bool names_a_total(std::string_view name) {
  return consists_of(name, " average count grand mean subtotal sum total totals ");
}

bool is_heading(std::string_view word) {
  return consists_of(word, " id index ") ||
         std::ranges::any_of(
             parts_of(word),
             among(" avoid binary bits blocked code codes decimal excluded forbid forbidden gray "
                   "list "
                   "node nodes number numbers obstacles pattern patterns state states value values "
                   "vertex vertices "));
}

bool introduces_a_list(std::string_view line) {
  return line.find(':') != std::string_view::npos ||
         std::ranges::any_of(parts_of(line), among(" list states "));
}

bool is_missing_value(std::string_view word) {
  return parts_of(word) == std::vector<std::string>{"n", "a"} ||
         consists_of(
             word,
             " error false inf infinity missing na nan nil none null true undefined unknown ");
}

bool is_plain_word(std::string_view word) {
  std::string letters;
  for (const std::string& part : parts_of(word)) letters += part;
  const bool like_a_state = letters.find_first_not_of("abcdefox") == std::string::npos;
  const bool has_digit = word.find_first_of("0123456789") != std::string_view::npos;
  return letters.size() >= 3 && !like_a_state && !has_digit && !is_missing_value(word) &&
         !consists_of(word, " not applicable available ");
}

bool is_number(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789.") == std::string_view::npos;
}

}  // namespace gray
