// A table is found from its data: first the delimiter, then the first row of states, and only then
// the header above that row. So no rule about titles or prose ever applies to a row.
#include "verify/table.hpp"

#include "verify/dialect.hpp"
#include "verify/first_row.hpp"
#include "verify/vocabulary.hpp"

namespace gray {
namespace {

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

Table::Table(Line text, bool ended, const Subject& subject)
    : dialect(dialect_of(text, ended, subject)) {
  const std::vector<Record> split_text = split_rows(text, ended, dialect);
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

}  // namespace gray
