#include "verify/record.hpp"

namespace gray {
namespace {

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

std::vector<Record> split_rows(Line rest, bool ended, Dialect dialect) {
  std::vector<Record> records;
  for (std::size_t rows = 0; !rest.text.empty() && rows < sampled_rows;) {
    const Record record(rest, dialect);
    rest = record.next;
    if (!ended && rest.text.empty() && !records.empty()) break;
    if (record.is_empty()) continue;
    records.push_back(record);
    rows += record.is_marked() ? 0 : 1;
    if (!record.fault.empty() && record.cells.size() > 1) break;
  }
  return records;
}

}  // namespace gray
