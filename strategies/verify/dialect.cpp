#include "verify/dialect.hpp"

#include "verify/numbering.hpp"

namespace gray {
namespace {

// How well the delimiter splits the row: best if a state has a cell to itself, beside other filled
// cells; poorly if only numbers come free, or a state with another delimiter still attached.
std::size_t score_of(const Record& row, char delimiter, const Subject& subject) {
  const auto is_lone_state = [&](std::string_view cell) {
    if (!subject.is_value(cell)) return false;
    const std::size_t at = cell.data() - row.text.data();
    const std::size_t begin = row.text.rfind(delimiter, at) + 1;
    return !holds(row.text.substr(begin, row.text.find(delimiter, at) - begin), "\t;|,");
  };
  if (!any_of(row.cells, is_lone_state)) return subject.data_among(row.cells) == 0 ? 0 : 2;
  return row.filled() > 1 ? 6 : 4;
}

// How many states the rows have in one column. It is 0 unless all rows are equally wide, and that
// column is the only one of its kind and fits the user's choice.
std::size_t states_in_a_grid(Records rows, Dialect dialect, const Subject& subject) {
  const auto is_uneven = [&](auto& row) { return row.cells.size() != rows[0].cells.size(); };
  if (rows.empty() || rows[0].cells.size() < 2 || any_of(rows, is_uneven)) return 0;
  std::size_t states = 0;
  for (std::size_t at = 0; at < std::min(rows[0].cells.size(), longest_word); ++at) {
    Words column;
    for (const Record& row : rows) {
      const std::string_view cell = row.cells[at];
      if (!subject.is_data(cell) || row.is_remark()) continue;
      const std::string_view after =
          row.text.substr(cell.data() + cell.size() - row.text.data(), 1);
      if (dialect.delimiter == ' ' && holds(after, "\t;|,")) return 0;  // that is the delimiter
      column.push_back(cell);
    }
    const std::size_t values = subject.values_among(column);
    if (2 * values <= rows.size() || nearly_counts_up(column)) continue;
    const std::string choice = subject.column.value_or("");
    if (states != 0 || (is_number(choice) && choice != std::to_string(at + 1))) return 0;
    states = values;
  }
  return states;
}

}  // namespace

Dialect dialect_of(Line text, bool ended, const Subject& subject) {
  Dialect best;
  std::size_t best_score = 0;
  for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
    std::size_t score = 0;
    bool framed = delimiter == '|';
    for (const Record& row : split_rows(text, ended, {delimiter, delimiter == ' '})) {
      if (row.cells.size() < 2 || row.is_remark()) continue;
      const bool has_frame = row.cells[0].empty() && (row.spaced || row.cells.back().empty());
      framed = framed && (has_frame || row.cells[0] == "#");
      score += score_of(row, delimiter, subject);
    }
    if (delimiter == ' ') score /= 2;  // spaces also stand in titles, and after commas
    if (score > best_score) best = {delimiter, delimiter == ' ', framed};
    best_score = std::max(score, best_score);
  }
  if (subject.is_list()) return best;
  // In RFC 4180 every space or '|' ends a cell, and none is padding or a frame. That reading is
  // taken if it lines up more states, or as many in a table that has quotes or brackets.
  const std::size_t states = states_in_a_grid(split_rows(text, ended, best), best, subject);
  const bool wins_a_tie = best.padded && holds(text.text, "\"(");
  for (const Dialect plain : {Dialect{best.framed ? '|' : ' '}, Dialect{' '}}) {
    const std::size_t found = states_in_a_grid(split_rows(text, ended, plain), plain, subject);
    if (found > states || (found != 0 && found == states && wins_a_tie)) return plain;
  }
  return best;
}

}  // namespace gray
