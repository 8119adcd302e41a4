// A table is found from its data: first the delimiter, then the first row of states, and only then
// the header above that row. So no rule about titles or prose ever applies to a row.
#include "verify/table.hpp"

#include "verify/vocabulary.hpp"

namespace gray {
namespace {

using Records = std::span<const Record>;
constexpr std::size_t chosen = none;

// Where the quoted part of the cell at `begin` ends: `begin` if it has none, `none` if never.
std::size_t end_of_quotes(std::string_view text, std::size_t begin, char delimiter) {
  std::size_t at = text.find_first_not_of(delimiter == ' ' ? "[({" : " [({", begin);
  if (at == none || text[at] != '"') return begin;
  while (at < text.size() && text[at] == '"') {  // a doubled quote closes, and opens again
    at = text.find('"', at + 1);
    if (at != none) ++at;
  }
  return at;
}

std::optional<State> count_in(std::string_view cell) {
  const bool is_binary = cell.size() > 1 && cell[0] == '0' && consists_of(cell, "01");
  const auto value = is_binary ? std::nullopt : value_of(cell, {max_bits, Format::dec});
  return value ? std::optional(static_cast<State>(*value)) : std::nullopt;
}

std::vector<Record> split(Line rest, bool ended, Dialect dialect) {
  std::vector<Record> records;
  for (std::size_t rows = 0; !rest.text.empty() && rows < sampled_rows;) {
    const Record record(rest, dialect);
    rest = record.next;
    if (!ended && rest.text.empty() && !records.empty()) break;  // it may be cut
    if (record.is_empty()) continue;
    records.push_back(record);
    rows += record.is_marked() ? 0 : 1;
    if (!record.fault.empty() && record.cells.size() > 1) break;
  }
  return records;
}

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

Dialect dialect_of(Line text, bool ended, const Subject& subject) {
  Dialect best;
  std::size_t best_score = 0;
  for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
    std::size_t score = 0;
    bool framed = delimiter == '|';
    for (const Record& row : split(text, ended, {delimiter, delimiter == ' '})) {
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
  const std::size_t states = states_in_a_grid(split(text, ended, best), best, subject);
  const bool wins_a_tie = best.padded && holds(text.text, "\"(");
  for (const Dialect plain : {Dialect{best.framed ? '|' : ' '}, Dialect{' '}}) {
    const std::size_t found = states_in_a_grid(split(text, ended, plain), plain, subject);
    if (found > states || (found != 0 && found == states && wins_a_tie)) return plain;
  }
  return best;
}

// Counts the names that are usual in a header. With the user's choice, it is `chosen`: the most.
std::size_t usual_names(const Words& names, const Subject& subject) {
  if (any_of(names, [&](auto name) { return subject.wants(name); })) return chosen;
  const auto is_usual = [](auto name) { return is_heading(name) || names_an_index(name); };
  return count_if(names, [&](auto name) { return is_usual(name) && !holds(name, digits); });
}

// Whether some name is a number or a state.
bool has_entry(const Record& header, const Subject& subject) {
  return any_of(header.cells, [&](auto name) {
    const bool begins_with_data = is_number(word_at(name)) || subject.is_value(word_at(name));
    return is_mistyped(name) || (begins_with_data && !is_prose(name));
  });
}

// pandas leaves its index unnamed, and may number the other columns: ",0".
bool is_by_pandas(const Record& header, const Record& row, const Subject& subject) {
  const bool has_index = header.cell(0).empty() && is_number(row.cell(0));
  return !subject.is_list() && has_index && header.cell(1) == "0";
}

// Whether the two rows are numbered in turn: "7" and "8", or "rom[0]" and "rom[1]".
bool are_numbered_in_turn(const Record& row, const Record& next, std::size_t place) {
  const std::string_view cell = row.cell(place);
  const std::size_t begin = cell.find_first_of(digits);
  if (begin == none) return false;
  const std::size_t end = std::min(cell.find_first_not_of(digits, begin), cell.size());
  const std::optional<State> count = count_in(cell.substr(begin, end - begin));
  return count && next.cell(place) ==
                      fmt::format("{}{}{}", cell.substr(0, begin), *count + 1, cell.substr(end));
}

// The place of the cell that numbers these two rows, or `none`.
std::size_t numbered_place(const Record& row, const Record& next, const Subject& subject) {
  for (std::size_t at = 0; at < std::min(row.cells.size(), longest_word); ++at) {
    const bool is_the_state = subject.is_value(row.cells[at]) && subject.data_among(row.cells) < 2;
    // No check would notice that a list has lost a row, so there only a plain index counts.
    const bool may_number = !subject.is_list() || is_number(row.cells[at]);
    if (may_number && !is_the_state && are_numbered_in_turn(row, next, at)) return at;
  }
  return none;
}

// Whether the first record is a setting above the table, such as "Rows,4096", and not a bad row.
// It begins with a word, and it differs from the rows in more than its lack of a state.
bool is_setting(Records records, const Subject& subject) {
  const Record& row = records[0];
  if (records.size() < 2 || any_of(row.cells, is_mistyped)) return false;
  const bool has_state = subject.values_among(row.cells) != 0 || any_of(row.cells, is_bit);
  if (row.text.starts_with("# ") && !has_state) return true;  // as the user is told to write one
  if (!is_prose(row.cell(0))) return false;
  while (records.size() > 2 && records[1].is_marked() &&
         usual_names(records[1].cells, subject) == 0) {
    records = records.subspan(1);  // a comment
  }
  const Record& next = records[1];
  const bool is_alike = next.cells.size() == row.cells.size() && next.spaced == row.spaced;
  const bool next_is_text = !has_entry(next, subject) && subject.data_among(next.cells) == 0;
  if (has_state) {  // "Wheel 12" is a title only if another title parts it from the rows
    if (subject.is_list() || next.is_marked()) return false;
    return next_is_text
               ? !is_alike
               : subject.values_among(next.cells) == 0 && is_setting(records.subspan(1), subject);
  }
  if (next_is_text || next.filled() == 1) return true;
  const std::size_t at = records.size() > 2 ? numbered_place(next, records[2], subject) : none;
  if (at != none) return !are_numbered_in_turn(row, next, at);
  return !subject.is_list() && (!is_alike || is_setting(records.subspan(1), subject));
}

// Whether the next record has a state, and goes on from this one's number: "S0,HOME" above "S1,01".
bool begins_the_numbering(const Record& row, const Record& next, const Subject& subject) {
  if (subject.values_among(next.cells) == 0) return false;
  for (std::size_t at = 0; at < std::min(row.cells.size(), longest_word); ++at) {
    if (are_numbered_in_turn(row, next, at)) return true;
  }
  return false;
}

// Whether the first record is a row, and not a title or a header. A row has data, even mistyped, in
// a column where half of the records have data, and no header follows it closely.
// `is_under_header` says that the line above it names an index or the states.
bool is_first_row(Records records, bool is_under_header, const Subject& subject) {
  records = records.first(std::min(records.size(), sampled_rows));
  const Record& row = records.front();
  const Records near = records.first(std::min<std::size_t>(records.size(), 4));
  if (row.is_remark() || is_by_pandas(row, near.back(), subject)) return false;
  if (!is_under_header && is_setting(records, subject)) return false;
  const auto half = (std::ssize(records) - count_if(records, &Record::is_remark) + 1) / 2;
  const auto is_as_wide = [&row](auto& other) { return other.cells.size() == row.cells.size(); };
  const bool lines_up = count_if(records, is_as_wide) >= half;
  if (lines_up && near.size() > 1 && begins_the_numbering(row, near[1], subject)) return true;
  // A title often has blanks after its commas, or an empty line below it.
  const bool has_gap = near.back().number - row.number >= near.size();
  const bool may_be_title = (row.spaced && !is_under_header) || has_gap;
  const auto is_header = [&](const Record& other) {
    const bool has_names =
        (may_be_title && other.filled() > 1) || usual_names(other.cells, subject) != 0;
    return has_names && !other.is_marked() && !has_entry(other, subject);
  };
  if (any_of(near, is_header)) return false;
  // Above a walk, "Wheel 12" is a title. Above a list it is refused, since it may be a bad row.
  const bool may_name_a_walk = !subject.is_list() && subject.data_among(row.cells) < 2;
  for (std::size_t at = 0; at < std::min(row.cells.size(), longest_word); ++at) {
    const auto has_data = [&](auto& other) { return subject.is_data(other.cell(at)); };
    const bool is_data_column = count_if(records, has_data) >= half;
    if (is_data_column && (has_data(row) || is_mistyped(row.cells[at]))) return true;
    if (may_be_title && (!lines_up || (is_data_column && may_name_a_walk))) return false;
  }
  return false;
}

// The place of the first row among the records, or their number if none is a row.
std::size_t first_row_in(Records records, const Subject& subject) {
  bool is_under_header = false;
  for (std::size_t at = 0; at < records.size(); ++at) {
    if (is_first_row(records.subspan(at), is_under_header, subject)) return at;
    const Words& cells = records[at].cells;
    is_under_header = cells.size() > 1 && !has_entry(records[at], subject) &&
                      (any_of(cells, names_an_index) || any_of(cells, names_a_state));
  }
  return records.size();
}

// Whether an array opens in the row's first cell: "[0", "t[] = {0" or, in JSON, "t": [0.
bool opens_an_array(const Record& row) {
  const std::string_view cell = row.cell(0);
  const std::size_t bracket = open_bracket_in(cell);
  return row.text.starts_with('[') || (bracket != none && holds(cell.substr(0, bracket), "=\""));
}

// The names that the record gives the columns of the rows, or none if it is no header.
Words names_in(const Record& record, Records rows, Dialect dialect, const Subject& subject) {
  std::string_view text = record.text;
  while (record.is_marked() && holds(text.substr(0, 1), " #/")) text.remove_prefix(1);
  const Record header({record.number, text}, dialect);
  const bool by_spaces = dialect.padded;
  Words names = header.cells;
  if (by_spaces && usual_names(names, subject) != chosen &&
      holds(subject.column.value_or(""), " ")) {
    // A name may hold a space, if wider gaps part the columns: "step  Gray code".
    for (names.clear(); !(text = trim(text)).empty(); text.remove_prefix(names.back().size())) {
      names.push_back(text.substr(0, text.find("  ")));
    }
  }
  const auto is_full = [&names](const Record& row) { return row.cells.size() == names.size(); };
  const bool has_index = any_of(names, names_an_index);
  bool fits = rows[0].width() <= names.size();
  if (usual_names(names, subject) == chosen || is_by_pandas(header, rows[0], subject)) {
    return !by_spaces || (fits && any_of(rows, is_full)) ? names : Words();
  }
  const bool is_source_code = open_bracket_in(text) != none || opens_an_array(rows[0]);
  if (header.width() < 2 || has_entry(header, subject) || is_source_code) return {};
  if (by_spaces) {  // two words above two states are more often a title than a header
    const bool is_title = holds(text, ":>$,") || known_parts(text, " list states ") != 0;
    fits = is_full(rows[0]) && (has_index || !is_title);
  } else if (all_of(rows, [](const Record& row) { return row.filled() < 2; })) {
    // One state a line may as well follow a title with a comma in it.
    fits = subject.is_list() ? has_index || any_of(names, names_a_state)
                             : is_full(rows[0]) && !header.spaced && !has_index;
  }
  return fits ? names : Words();
}

}  // namespace

Record::Record(Line rest, Dialect dialect)
    : Line{rest.number, rest.text.substr(0, longest_row + 1)}, next(rest) {
  const bool by_spaces = dialect.padded;
  const std::string ends{dialect.delimiter, '\r', '\n'};
  cells.reserve(8);
  std::size_t begin = 0;
  std::size_t end = std::min(text.find_first_not_of(' '), text.size());
  if (dialect.framed && text.substr(end).starts_with('|')) begin = end + 1;
  if (text.substr(end).starts_with("/*") && text.find("*/", end) != none) {
    begin = text.find("*/", end) + 2;  // source code may number its rows so
  }
  for (bool more = true; more; begin = end + 1) {
    if (by_spaces) begin = std::min(text.find_first_not_of(' ', begin), text.size());
    const std::size_t closed = end_of_quotes(text, begin, dialect.delimiter);
    const std::size_t unquoted = closed == none ? begin : closed;
    end = std::min(text.find_first_of(ends, unquoted), text.size());
    more = text.substr(end).starts_with(dialect.delimiter);
    const std::string_view whole = text.substr(begin, end - begin);
    // A stray quote would swallow the rows up to the next quote. Text after that one gives it away.
    if (closed == none || (closed != end && line_ends_in(whole) != 0)) {
      fault = "has a quote that does not close at the end of a cell, within 65536 bytes";
    }
    add_cell(whole, unquoted - begin, by_spaces);
  }
  if (by_spaces && !is_marked()) cells.resize(std::min(cells.size(), cells_before_comment));
  if (end > longest_row) fault = "is longer than the 65536 bytes that a row may have";
  text = text.substr(0, end);
  next.number += line_ends_in(text) + 1;
  next.text.remove_prefix(end + line_end_at(rest.text.substr(end)));
}

// The first `quoted` bytes are in quotes. A comment after the cell's own text is left out of it,
// but never hides the delimiters or cells that follow.
void Record::add_cell(std::string_view whole, std::size_t quoted, bool by_spaces) {
  const std::size_t comment = quoted + row_at(whole.substr(quoted)).size();
  std::string_view content = trim(whole.substr(0, comment));
  if (comment < whole.size()) {
    cells_before_comment = std::min(cells_before_comment, cells.size() + !content.empty());
    if (content.empty() && (comment == 0 || cells.empty())) content = trim(whole);
  }
  spaced = spaced && (cells.empty() || by_spaces || whole.starts_with(' '));
  if (!by_spaces || !content.empty() || quoted != 0) cells.push_back(content);
}

std::size_t Record::width(std::size_t place) const {
  std::size_t count = cells.size();
  if (cells_before_comment > place) count = std::min(count, cells_before_comment);
  while (count != 0 && cells[count - 1].empty()) --count;
  return count;
}

Table::Table(Line text, bool ended, const Subject& subject)
    : dialect(dialect_of(text, ended, subject)) {
  const std::vector<Record> split_text = split(text, ended, dialect);
  const Records records = split_text;
  std::size_t first = first_row_in(records, subject);
  if (first == records.size()) return;
  const Records data = records.subspan(first);
  line = data[0].number;
  width = data[0].cells.size();

  // The header is the line with the column that the user chose, or else the nearest line above the
  // rows. But if the line above that one is as good a header, the nearer one is a bad row,
  // unless rows have several numbers, of which a bad row would have kept some.
  const bool may_hide_a_row =
      (!dialect.padded || subject.is_list()) && subject.data_among(data[0].cells) == 1;
  for (std::size_t at = first, passed = 0; at-- > 0 && usual_names(names, subject) != chosen;) {
    const Record& record = records[at];
    const bool adjoins = record.next.number == line;
    if (record.is_marked() && !adjoins) continue;
    const Words found = names_in(record, data, dialect, subject);
    const std::size_t weight = usual_names(found, subject);
    const std::size_t to_beat = usual_names(names, subject);
    const bool is_nearest = record.is_marked() ? names.empty() : passed++ == 0 && weight >= to_beat;
    const bool is_alike =
        found.size() == names.size() && found != names && record.spaced == records[at + 1].spaced;
    const bool must_be_more_usual = record.spaced || record.is_marked();
    const bool is_better = (adjoins || dialect.framed) && is_alike && may_hide_a_row &&
                           weight >= to_beat + std::size_t{must_be_more_usual};
    if (found.empty() || !(is_nearest || is_better || weight == chosen)) continue;
    names = found;
    line = record.number;
    width = names.size();
    header_is_comment = record.is_marked();
    first = at + 1;
  }
  width = std::min(width, longest_word);
  body = {records[first].number, text.text.substr(records[first].text.data() - text.text.data())};

  rows.assign(records.begin() + static_cast<std::ptrdiff_t>(first), records.end());
  const std::size_t unmarked = rows.size() - count_if(rows, &Record::is_marked);
  begins_with_text = !dialect.padded && !is_most(subject.data_among(column(0)), unmarked);
  std::erase_if(rows, [&](const Record& row) {
    return row.is_remark() || (row.is_marked() && !(begins_with_text && row.cells.size() == width));
  });
}

Words Table::column(std::size_t place) const {
  Words cells;
  for (const Record& row : rows) cells.push_back(row.cell(place));
  return cells;
}

bool counts_up(const Words& cells) {
  auto count = cells.empty() ? std::nullopt : count_in(cells.front());
  return count && (*count <= 1 || cells.size() >= 3) &&
         all_of(cells, [&count](auto cell) { return count_in(cell) == (*count)++; });
}

bool nearly_counts_up(const Words& cells) {
  std::size_t rises = 0;
  std::size_t in_place = 0;
  const std::size_t base = !cells.empty() && count_in(cells[0]) == 1 ? 1 : 0;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const auto count = count_in(cells[row]);
    rises += count && row != 0 && count_in(cells[row - 1]) == *count - 1 ? 1 : 0;
    in_place += count == base + row ? 1 : 0;
  }
  return (cells.size() > 2 && is_most(rises, cells.size() - 1)) || is_most(in_place, cells.size());
}

}  // namespace gray
