#include "verify/free_text.hpp"

#include <array>

#include "verify/vocabulary.hpp"

namespace gray {
namespace {

constexpr std::size_t most_titles = 10;

// The first lines that are not blank, without their comments.
std::vector<Line> first_rows(std::string_view text, bool ended) {
  std::vector<Line> rows;
  for (std::uint64_t number = 1; !text.empty() && rows.size() < sampled_rows;) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    std::string_view row = row_at(line);
    std::size_t end = line.size() + line_end_at(text.substr(line.size()));
    if (line.substr(row.size()).starts_with("/*")) {
      const std::size_t close = text.find("*/", row.size() + 2);
      if (close == none) row = line;  // it may be part of a title
      if (close != none) end = close + 2;
    }
    if (row.starts_with("Out") && row.find("]:") != none && row.find('[') <= 4) {
      row.remove_prefix(row.find("]:") + 2);  // a notebook's "Out[2]:"
    }
    if (!is_blank(row)) rows.push_back({number, row});
    number += line_ends_in(text.substr(0, end));
    text.remove_prefix(end);
  }
  if (!ended && text.empty() && rows.size() > 1) rows.pop_back();  // it may be cut
  return rows;
}

Words entries_in(std::span<const Line> rows) {
  Words entries;
  for (const Line& row : rows) {
    std::ranges::copy(words_in(row.text, sampled_entries - entries.size()),
                      std::back_inserter(entries));
  }
  return entries;
}

// A command as a console or a notebook shows it: ">>> gray(3)".
bool is_command(std::string_view row) {
  constexpr std::array prompts{">>> ", "> ", "$ ", "% ", "In [", "In["};
  return any_of(prompts, [row](auto prompt) { return row.starts_with(prompt); }) &&
         any_of(words_in(row), is_prose);
}

bool may_be_title(std::string_view text) {
  const bool assigns = holds(text, "=") && std::isalpha(trim(text).front() & 0x7F) != 0;
  return is_prose(text) || is_command(text) || assigns;
}

// Whether states begin at that bracket. It may instead hold a size, an argument or a remark.
// `is_last` says that no later row has a state.
bool opens_a_list(std::string_view row, std::size_t at, bool is_last, const Subject& subject) {
  const std::size_t end = row.find_first_of("]})", at);
  const std::string_view inside = row.substr(at + 1, end - at - 1);
  const Words words = words_in(inside, 2);
  if (words.empty() || !subject.is_data(words.front())) return false;
  if (end == none || inside.find_first_of("[{") == 0) return !is_prose(inside);

  const bool is_assigned = holds(row.substr(0, at), "=");
  if (holds(row.substr(end), "=") && !is_assigned) return false;  // a size: "t[8] = {"
  const bool follows_a_name = std::isalnum(row[at - 1] & 0x7F) != 0 || row[at - 1] == ']';
  if (words.size() == 1) {
    return (row[at] == '[' || (is_assigned && is_last)) && !follows_a_name &&
           !holds(row.substr(end), "=:{");
  }
  if (row[at] == '[' && !is_prose(row.substr(at))) return true;
  return is_last && !is_prose(inside) && !(row[at] == '(' && follows_a_name);
}

// Where states begin in the row, after a label; or `none`.
std::size_t end_of_label(std::string_view row, bool is_last, const Subject& subject) {
  const std::string_view start = row.substr(0, longest_word);
  for (std::size_t at = 1; (at = start.find_first_of("[{(", at)) != none; ++at) {
    if (may_be_title(row.substr(0, at)) && opens_a_list(row, at, is_last, subject)) return at;
  }
  const std::size_t mark = start.find_last_of(":=");
  if (!is_last || mark == none || !may_be_title(row.substr(0, mark + 1))) return none;
  const Words rest = words_in(row.substr(mark + 1));
  return rest.size() > 1 && is_most(subject.values_among(rest), rest.size()) ? mark + 1 : none;
}

// Below the name of a lone column, a word is a bad entry and not a second title.
bool is_under_a_name(std::string_view above, std::string_view row, const Subject& subject) {
  if (words_in(above).size() > 1 || holds(row, ":=([{`")) return false;
  if (subject.is_list() && names_a_state(above)) return true;
  return is_heading(above) && words_in(row).size() == 1 && !is_heading(row);
}

}  // namespace

FreeText::FreeText(std::string_view text, bool ended, const Subject& subject)
    : rows(first_rows(text, ended)), rest{1, text} {
  std::size_t first = 0;     // the row in which the states begin
  std::size_t label = none;  // the length of what stands before them in that row
  for (; first < rows.size(); ++first) {
    const std::string_view row = rows[first].text;
    const bool is_last = subject.values_among(entries_in(std::span(rows).subspan(first + 1))) == 0;
    label = end_of_label(row, is_last, subject);
    label_is_doubtful = !is_last && label != none && row.ends_with(']') && row.find('[') == label;
    const std::string_view next = first + 1 < rows.size() ? rows[first + 1].text : "";
    const Words below = words_in(next);
    const bool table_follows = !subject.is_list() && subject.values_among(below) < below.size() &&
                               (below.size() > 1 || is_heading(next));
    const bool is_entry =
        first != 0 && !table_follows && is_under_a_name(rows[first - 1].text, row, subject);
    const bool is_title = may_be_title(row) && !is_entry && row.size() < longest_word;
    if (label != none || !is_title || first == most_titles) break;
  }
  // After a bracket that the titles leave open, every word is an entry: HOME in "bad = [HOME,".
  for (std::size_t at = first, closed = 0; label == none && at-- > 0;) {
    label = open_bracket_in(rows[at].text, &closed);
    if (label != none) first = at;
  }
  has_label = label != none;
  if (first != 0 && !has_label) last_title = rows[first - 1];
  if (!has_label) label = 0;
  for (std::size_t at = 0; at < rows.size() && at <= first; ++at) {
    const std::string_view title = rows[at].text.substr(0, at < first ? none : label);
    rows[at].text.remove_prefix(title.size());
    rest = {rows[at].number, text.substr(rows[at].text.data() - text.data())};
    const bool is_fence = title.starts_with("```");  // Markdown's, with its language
    if (!title.empty() && !is_fence)
      titles.push_back({rest.number, std::string(title), at == first});
  }
  std::erase_if(rows, [](const Line& row) { return is_blank(row.text); });
  entries = entries_in(rows);
}

void require_list_titles(const std::vector<Title>& titles, const Subject& subject) {
  for (const auto& [line, text, is_label] : titles) {
    const bool assigns = holds(text, "=");
    if (is_command(text) || (is_label && assigns)) continue;
    const Words words = words_in(text);
    if (subject.values_among(words) != 0) {
      refuse({line, text}, "may be a title or may list a state; start a title with #");
    }
    if (is_label || assigns || words.back().ends_with(':') || is_heading(words[0])) continue;
    const bool is_sentence = words.size() > 1 && any_of(words, is_plain_word);
    if (!is_sentence) refuse({line, text}, "is not a state; if it is a title, start it with #");
  }
}

}  // namespace gray
