#include "verify/titles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "verify/bad_text.hpp"
#include "verify/vocabulary.hpp"

namespace gray {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool holds(std::string_view text, std::string_view any) { return text.find_first_of(any) != none; }

bool may_be_label(std::string_view text) {
  const bool assigns = holds(text, "=") && std::isalpha(trim(text).front() & 0x7F) != 0;
  return is_prose(text) || is_command(text) || assigns;
}

// Whether states begin at that bracket. It may instead hold a size, an argument or a remark.
// `is_last` says that no later row has a state.
bool opens_a_list(std::string_view row, std::size_t at, bool is_last, const Subject& subject) {
  const std::size_t end = row.find_first_of("]})", at);
  const std::string_view inside = row.substr(at + 1, end - at - 1);
  const Words words = words_in(inside, 2);
  if (words.empty()) return end == none;
  if (!subject.is_value(words.front()) && !is_number(words.front())) return false;
  if (end == none || inside.find_first_of("[{") == 0) return !is_prose(inside);

  if (holds(row.substr(end), "=") && !holds(row.substr(0, at), "=")) return false;  // a size
  const bool attached = std::isalnum(row[at - 1] & 0x7F) != 0 || row[at - 1] == ']';
  if (words.size() == 1) {
    const bool assigned = holds(row.substr(0, at), "=") && is_last;
    return (row[at] == '[' || assigned) && !attached && !holds(row.substr(end), "=:{");
  }
  if (row[at] == '[' && !is_prose(row.substr(at))) return true;
  return is_last && !is_prose(inside) && !(row[at] == '(' && attached);
}

}  // namespace

bool is_command(std::string_view row) {
  constexpr std::array prompts{">>> ", "> ", "$ ", "% ", "In [", "In["};
  return std::ranges::any_of(prompts, [row](auto prompt) { return row.starts_with(prompt); }) &&
         std::ranges::any_of(words_in(row), is_prose);
}

std::string_view output_mark_of(std::string_view row) {
  const std::size_t end = row.find("]:");
  const bool marked = (row.starts_with("Out[") || row.starts_with("Out [")) && end != none;
  return marked ? row.substr(0, end + 2) : std::string_view();
}

std::string_view label_of(Rows rows, const Subject& subject) {
  const std::string_view row = rows.front().text;
  const std::string_view start = row.substr(0, longest_word);
  const bool is_last = subject.values_among(entries_in(rows.subspan(1))) == 0;
  for (std::size_t at = 1; (at = start.find_first_of("[{(", at)) != none; ++at) {
    const std::string_view label = row.substr(0, at);
    if (may_be_label(label) && opens_a_list(row, at, is_last, subject)) return label;
  }
  const std::size_t mark = start.find_last_of(":=");
  if (!is_last || mark == none || !may_be_label(row.substr(0, mark + 1))) return {};
  const Words rest = words_in(row.substr(mark + 1));
  const bool lists = rest.size() > 1 && is_most(subject.values_among(rest), rest.size());
  return lists ? row.substr(0, mark + 1) : std::string_view();
}

void require_list_title(const Line& line, std::string_view title, const Subject& subject) {
  const bool is_label = title.size() < line.text.size();
  const bool assigns = holds(title, "=");
  if (is_command(title) || (is_label && assigns)) return;
  const Words words = words_in(title);
  const auto state = std::ranges::find_if(words, [&](auto word) { return subject.is_value(word); });
  if (state != words.end()) {
    throw BadText(line.number,
                  fmt::format("{} may be a title or may list the state {}; start a title with #",
                              quote(title), *state));
  }
  const bool introduces = is_label || assigns || words.back().ends_with(':');
  const bool is_sentence = words.size() > 1 && std::ranges::any_of(words, is_plain_word);
  if (!introduces && !is_sentence && !is_heading(words.front())) {
    throw BadText(line.number, fmt::format("{} is not a state; if it is a title, start it with #",
                                           quote(title)));
  }
}

}  // namespace gray
