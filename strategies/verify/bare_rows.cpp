#include "verify/bare_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "verify/bad_text.hpp"
#include "verify/columns.hpp"
#include "verify/vocabulary.hpp"

namespace gray {
namespace {

bool holds_several(const Line& row) { return words_in(row.text, 2).size() == 2; }

[[noreturn]] void refuse(const Line& row, std::string_view why) {
  throw BadText(row.number, fmt::format("{} {}", quote(row.text), why));
}

// No checker will miss a state that a list has lost or gained.
void require_plain_list(Rows rows, const Subject& subject) {
  std::vector<Line> wide;  // leaves out the likes of the header that pandas gives a series: ",0"
  std::ranges::copy_if(rows, std::back_inserter(wide), holds_several);
  if (wide.empty()) return;
  const Words entries = entries_in(wide);
  if (subject.spelling.n > 1 && entries.size() > 2 && std::ranges::all_of(entries, is_bit)) {
    refuse(
        wide.front(),
        "may hold states or the bits of one; for bits, give --format bits and a row to each state");
  }

  Words firsts;
  Words lasts;
  const std::size_t width = words_in(wide.front().text).size();
  for (const Line& row : wide) {
    const Words words = words_in(row.text);
    firsts.push_back(words.front());
    lasts.push_back(width <= words.size() ? words[width - 1] : "");
  }
  if (wide.size() >= 2 && (counts_up(firsts) || counts_up(lasts))) {
    refuse(wide.front(),
           "may hold states alone, or an index too; give --forbid-column NUMBER, add a header such "
           "as 'index,state', or put one state on each line");
  }
}

// Other ways to lay a walk out. Only one that makes a flawless walk of the entries casts doubt.
void refuse_other_layouts(Rows rows, const Subject& subject) {
  const auto is_walk = [&](const Words& entries) {
    return entries.size() >= std::min<Rank>(*subject.length, 64) &&
           missteps_in(entries, subject.spelling) == 0;
  };
  const Words first = words_in(rows.front().text);
  const auto is_size = [&subject](std::string_view word) {
    return word == std::to_string(subject.spelling.n) || word == std::to_string(*subject.length);
  };
  if (std::ranges::all_of(first, is_size) && is_walk(entries_in(rows.subspan(1)))) {
    refuse(rows.front(), "may be N or the length, and not a state; start it with #");
  }
  if (rows.size() < 2 || first.size() < 2) return;

  Words unlabelled;
  std::vector<Words> columns(first.size());
  for (const Line& row : rows) {
    const Words words = words_in(row.text, first.size());
    unlabelled.insert(unlabelled.end(), words.begin() + 1, words.end());
    for (std::size_t at = 0; at < words.size(); ++at) columns[at].push_back(words[at]);
  }
  if (is_walk(unlabelled)) refuse(rows.front(), "may begin with an address; leave those out");
  Words downwards;
  for (const Words& column : columns) std::ranges::copy(column, std::back_inserter(downwards));
  if (is_walk(downwards)) {
    refuse(rows.front(),
           "may be the top of a walk that runs down columns; put one state on each line");
  }
}

void require_plain_walk(Rows rows, bool whole, const Subject& subject) {
  const Words entries = entries_in(rows);
  if (missteps_in(entries, subject.spelling) == 0) return;
  refuse_binary(entries, rows.front().number, subject);
  refuse_other_layouts(rows, subject);
  if (is_like_a_walk(entries, subject.spelling) || !holds_several(rows.front())) return;

  const std::string_view start = rows.front().text.substr(0, longest_word);
  const std::size_t groups =
      std::ranges::count_if(start, [](char c) { return c == '(' || c == '[' || c == '{'; });
  const bool nested = groups > 2 && words_in(start).size() > groups + 1;
  const bool doubled = whole && entries.size() >= 2 * *subject.length && rows.size() > 1;
  if (nested || doubled) {
    refuse(rows.front(),
           "may hold more than states; give each state a row, and pick its column with --column");
  }
}

}  // namespace

bool is_table(Rows rows, bool whole, const Subject& subject) {
  const Table table(std::nullopt, rows);
  const auto is_filled = [](const Words& cells) {
    return is_most(cells.size() - std::ranges::count(cells, ""), cells.size());
  };
  if (std::ranges::count_if(table.columns, is_filled) < 2) return false;
  const Words entries = entries_in(rows);
  const bool all_values = is_most(subject.values_among(entries), entries.size());
  if (subject.is_list()) {
    // Only letters can be told from an index or from bits.
    const bool bits = std::ranges::all_of(table.columns, holds_bits) &&
                      std::ssize(table.columns) == subject.spelling.n;
    const bool indexed = rows.size() > 1 && counts_up(table.columns.front());
    return subject.spelling.has_letters() && !all_values && (bits || indexed);
  }
  if (rows.size() < 2 || is_like_a_walk(entries, subject.spelling)) return false;
  if (!all_values) return true;
  if (whole && entries.size() <= *subject.length + 1) return false;
  const auto stands_alone = [&subject](const Words& cells) {
    return cells.size() > 2 && (nearly_counts_up(cells) || is_like_a_walk(cells, subject.spelling));
  };
  return rows.size() + 1 >= *subject.length || std::ranges::any_of(table.columns, stands_alone) ||
         (subject.spelling.states_are_numbers() && holds_bits(entries));
}

void require_states_alone(Rows rows, bool whole, const Subject& subject) {
  subject.is_list() ? require_plain_list(rows, subject) : require_plain_walk(rows, whole, subject);
}

void refuse_binary(const Words& entries, std::uint64_t line, const Subject& subject) {
  const auto is_binary = [](std::string_view word) {
    return word.find_first_not_of("01") == std::string_view::npos;
  };
  if (subject.is_list() || subject.spelling.has_letters() || entries.size() < 4) return;
  if (std::ranges::all_of(entries, is_binary) && !holds_bits(entries) &&
      missteps_in(entries, subject.spelling) != 0) {
    throw BadText(line, "the entries seem to be binary; give --format bits");
  }
}

void refuse_lone_index(const Line& title, Rows rows) {
  const Words entries = entries_in(rows);
  const bool is_named = std::ranges::any_of(words_in(title.text), names_an_index);
  if (is_named && entries.size() > 3 && entries.size() == rows.size() && counts_up(entries)) {
    refuse(title, "has only an index below it, and no states; if it is a title, start it with #");
  }
}

void check_lone_column(const Line& header, Rows rows) {
  // As pandas prints a selection: "state", then "3  4" and "7  5".
  if (!holds_several(header) && names_a_state(header.text) && rows.size() > 1 &&
      std::ranges::all_of(rows, holds_several)) {
    refuse(rows.front(),
           "has several entries, and the header names one column; name each, or put one state on "
           "each line");
  }
  if (names_an_index(trim(header.text)) && counts_up(Table(header, rows).columns.front())) {
    throw BadText(
        header.number,
        fmt::format("the only column, {}, is an index; if it holds states, name it 'state'",
                    quote(trim(header.text))));
  }
}

}  // namespace gray
