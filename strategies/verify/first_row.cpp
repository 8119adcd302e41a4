#include "verify/first_row.hpp"

#include "verify/numbering.hpp"
#include "verify/vocabulary.hpp"

namespace gray {
namespace {

// The place of the cell that numbers these two rows, or `none`.
std::size_t numbered_place(const Record& row, const Record& next, const Subject& subject) {
  for (std::size_t at = 0; at < std::min(row.cells.size(), longest_word); ++at) {
    const bool is_the_state = subject.is_value(row.cells[at]) && subject.data_among(row.cells) < 2;
    // No check would notice that a list has lost a row, so there only a plain index counts.
    const bool may_number = !subject.is_list() || is_number(row.cells[at]);
    if (may_number && !is_the_state && are_numbered_in_turn(row.cell(at), next.cell(at))) return at;
  }
  return none;
}

// The records after the first, without the comments that they begin with. At least one is left.
Records below_first(Records records, const Subject& subject) {
  const auto is_comment = [&](const Record& record) {
    return record.is_marked() && usual_names(record.cells, subject) == 0;
  };
  Records below = records.subspan(1);
  while (below.size() > 1 && is_comment(below[0])) below = below.subspan(1);
  return below;
}

// Whether the first record is a setting above the table, such as "Rows,4096", and not a bad row.
// A setting begins with a word, and it differs from the rows in more than its lack of a state.
bool is_setting(Records records, const Subject& subject) {
  const Record& row = records[0];
  if (records.size() < 2 || any_of(row.cells, is_mistyped)) return false;
  const bool has_state = subject.values_among(row.cells) != 0 || any_of(row.cells, is_bit);
  if (row.text.starts_with("# ") && !has_state) return true;  // as the user is told to write one
  if (!is_prose(row.cell(0))) return false;

  const Records below = below_first(records, subject);
  const Record& next = below[0];
  const bool has_shape_of_next = next.cells.size() == row.cells.size() && next.spaced == row.spaced;
  const bool next_is_text = !has_entry(next, subject) && subject.data_among(next.cells) == 0;

  // "Wheel 12" could be a named row with the state 12. It is a setting only if a title or another
  // setting parts it from the rows.
  if (has_state) {
    if (subject.is_list() || next.is_marked()) return false;
    if (next_is_text) return !has_shape_of_next;
    return subject.values_among(next.cells) == 0 && is_setting(below, subject);
  }

  // Without a state, it is a bad row only if it takes a row's place: that is, if it has the number
  // before the next row's or, where rows are not numbered, the next row's shape.
  if (next_is_text || next.filled() == 1) return true;
  const std::size_t at = below.size() > 1 ? numbered_place(next, below[1], subject) : none;
  if (at != none) return !are_numbered_in_turn(row.cell(at), next.cell(at));
  if (subject.is_list()) return false;  // nothing else would show that a row was lost
  return !has_shape_of_next || is_setting(below, subject);
}

// Whether the next record has a state, and goes on from this one's number: "S0,HOME" above "S1,01".
bool begins_the_numbering(const Record& row, const Record& next, const Subject& subject) {
  if (subject.values_among(next.cells) == 0) return false;
  for (std::size_t at = 0; at < std::min(row.cells.size(), longest_word); ++at) {
    if (are_numbered_in_turn(row.cell(at), next.cell(at))) return true;
  }
  return false;
}

// Whether at least half of the records, remarks aside, pass the test.
template <class Test>
bool holds_for_half(Records records, const Test& test) {
  const auto rows = std::ssize(records) - count_if(records, &Record::is_remark);
  return 2 * count_if(records, test) >= rows;
}

// Whether one of the records is a header. Under a likely title, any two names will do for one.
bool has_header(Records records, bool is_under_title, const Subject& subject) {
  return any_of(records, [&](const Record& record) {
    const bool has_names =
        (is_under_title && record.filled() > 1) || usual_names(record.cells, subject) != 0;
    return has_names && !record.is_marked() && !has_entry(record, subject);
  });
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

  const auto is_as_wide = [&row](auto& other) { return other.cells.size() == row.cells.size(); };
  const bool lines_up = holds_for_half(records, is_as_wide);
  if (lines_up && near.size() > 1 && begins_the_numbering(row, near[1], subject)) return true;

  // A title often has blanks after its commas, or an empty line below it.
  const bool has_gap = near.back().number - row.number >= near.size();
  const bool may_be_title = (row.spaced && !is_under_header) || has_gap;
  if (has_header(near, may_be_title, subject)) return false;

  // The cells decide from left to right. Above a walk, "Wheel 12" is taken for a title, since it
  // has text where the rows have data. Above a list it is kept, and refused: it may be a bad row.
  const bool may_name_a_walk = !subject.is_list() && subject.data_among(row.cells) < 2;
  for (std::size_t at = 0; at < std::min(row.cells.size(), longest_word); ++at) {
    const auto has_data = [&](auto& other) { return subject.is_data(other.cell(at)); };
    const bool is_data_column = holds_for_half(records, has_data);
    if (is_data_column && (has_data(row) || is_mistyped(row.cells[at]))) return true;
    if (may_be_title && (!lines_up || (is_data_column && may_name_a_walk))) return false;
  }
  return false;
}

}  // namespace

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

std::size_t usual_names(const Words& names, const Subject& subject) {
  if (any_of(names, [&](auto name) { return subject.wants(name); })) return chosen;
  const auto is_usual = [](auto name) { return is_heading(name) || names_an_index(name); };
  return count_if(names, [&](auto name) { return is_usual(name) && !holds(name, digits); });
}

bool has_entry(const Record& header, const Subject& subject) {
  return any_of(header.cells, [&](auto name) {
    const bool begins_with_data = is_number(word_at(name)) || subject.is_value(word_at(name));
    return is_mistyped(name) || (begins_with_data && !is_prose(name));
  });
}

bool is_by_pandas(const Record& header, const Record& row, const Subject& subject) {
  const bool has_index = header.cell(0).empty() && is_number(row.cell(0));
  return !subject.is_list() && has_index && header.cell(1) == "0";
}

}  // namespace gray
