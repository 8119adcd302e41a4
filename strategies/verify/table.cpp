#include "verify/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "verify/bad_text.hpp"
#include "verify/values.hpp"
#include "verify/vocabulary.hpp"

namespace gray {
namespace {

std::optional<std::uint64_t> count_in(std::string_view cell) {
  const bool padded_bits = cell.size() > 1 && cell[0] == '0' && is_number(cell) &&
                           cell.find_first_not_of("01") == std::string_view::npos;
  if (padded_bits) return std::nullopt;
  return value_of(cell, {max_bits, Format::dec});
}

// A bracket that opens within the cell keeps its end: "a(n)", "g[2]".
std::string_view unwrapped(std::string_view cell) {
  const std::string_view inner = trim(cell);
  cell.remove_prefix(inner.data() - cell.data());
  const bool is_open = inner.find_first_of("([") != std::string_view::npos &&
                       cell.find_first_of(")]") == inner.size();
  return cell.substr(0, inner.size() + (is_open ? 1 : 0));
}

std::size_t cells_counting_from(std::uint64_t first, const Words& cells) {
  return std::ranges::count_if(cells, [&first](auto cell) { return count_in(cell) == first++; });
}

}  // namespace

char delimiter_of(std::string_view row) {
  // A list's rows end in punctuation that stands between no cells.
  row = row.substr(0, row.find_last_not_of(" \t,;") + 1);
  for (const char delimiter : {'\t', ';', '|', ','}) {
    if (row.find(delimiter) != std::string_view::npos) return delimiter;
  }
  return ' ';
}

Words cells_in(std::string_view row, char delimiter) {
  const std::size_t first = row.find_first_not_of(' ');
  const bool framed = delimiter == '|' && first != std::string_view::npos && row[first] == '|';
  if (framed) row.remove_prefix(first + 1);

  Words cells;
  bool quoted = false;
  for (std::size_t begin = 0, end = 0; end <= row.size(); ++end) {
    if (end < row.size() && row[end] == '"') quoted = !quoted;
    if (end < row.size() && (quoted || row[end] != delimiter)) continue;
    const std::string_view cell = unwrapped(row.substr(begin, end - begin));
    if (delimiter != ' ' || !cell.empty()) cells.push_back(cell);
    begin = end + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

// Two words above two states are more often a title than not, so names between spaces need more.
bool is_header(const Line& line, Rows rows, const Subject& subject) {
  const char delimiter = delimiter_of(line.text);
  const Words names = cells_in(line.text, delimiter);
  if (names.size() < 2) return false;
  // pandas leaves its index unnamed, and numbers the other columns.
  const bool by_pandas = !subject.is_list() && names.front().empty() && !rows.empty() &&
                         !rows.front().text.starts_with(delimiter);
  const bool has_entry = std::ranges::any_of(names, is_number) || subject.values_among(names) != 0;
  if (has_entry && !by_pandas) return false;
  const bool has_index = std::ranges::any_of(names, names_an_index);
  const bool is_named = has_index || std::ranges::any_of(names, names_a_state);
  if (subject.is_list() && delimiter != ' ' && is_named) return true;

  if (rows.empty() || delimiter_of(rows.front().text) != delimiter) return false;
  const std::string_view row = rows.front().text;
  const Words cells = cells_in(row, delimiter);
  const bool is_data = subject.values_among(cells) != 0 || std::ranges::any_of(cells, is_number);
  if (is_prose(row) && !is_data) return false;
  if (row.starts_with('[') || cells.size() < 2 || cells.size() > names.size()) return false;
  if (delimiter != ' ') return true;
  return cells.size() == names.size() && (has_index || !introduces_a_list(line.text));
}

bool counts_up(const Words& cells) {
  const auto first = cells.empty() ? std::nullopt : count_in(cells.front());
  return first && (*first <= 1 || cells.size() >= 3) &&
         cells_counting_from(*first, cells) == cells.size();
}

bool nearly_counts_up(const Words& cells) {
  std::size_t rises = 0;
  for (std::size_t row = 1; row < cells.size(); ++row) {
    const auto before = count_in(cells[row - 1]);
    if (before && count_in(cells[row]) == *before + 1) ++rises;
  }
  return counts_up(cells) || (cells.size() > 2 && is_most(rises, cells.size() - 1)) ||
         is_most(std::max(cells_counting_from(0, cells), cells_counting_from(1, cells)),
                 cells.size());
}

Table::Table(const std::optional<Line>& header, Rows rows) {
  const Line& first = header ? *header : rows.front();
  line = first.number;
  delimiter = delimiter_of(first.text);
  const Words first_cells = cells_in(first.text, delimiter);
  if (header) names = first_cells;
  columns.resize(std::min(first_cells.size(), longest_word));
  for (const Line& row : rows) {
    Words cells = cells_in(row.text, delimiter);
    cells.resize(columns.size());
    for (std::size_t at = 0; at < columns.size(); ++at) columns[at].push_back(cells[at]);
  }
}

std::string Column::word_in(const Line& row, Spelling spelling) const {
  const auto refuse = [&row](const std::string& why) {
    throw BadText(row.number, quote(row.text) + " " + why);
  };
  if (std::ranges::count(row.text, '"') % 2 != 0) {
    refuse("has a quote that its line does not close");
  }
  const Words cells = cells_in(row.text, delimiter);
  if (cells.size() > width && (has_header || !is_prose(cells[width]))) {
    refuse(fmt::format("has {} cells, and the {} has {}", cells.size(),
                       has_header ? "header" : "first row", width));
  }
  if (place + span > cells.size() || cells[place].empty()) {
    refuse("has nothing in " + name + "; if it is a remark, start it with #");
  }
  const bool unnumbered = index && (*index >= cells.size() || !is_number(cells[*index]));
  if (unnumbered || names_a_total(cells.front())) {
    refuse("may be a row of totals, and not a state; start it with #, or make it like the others");
  }
  if (span == 1) return word_of(cells[place], spelling);

  std::string letters;
  for (const std::string_view cell : std::span(cells).subspan(place, span)) {
    if (!is_bit(cell)) refuse(fmt::format("has {} for a bit in {}", quote(cell), name));
    letters += cell.front();
  }
  return letters;
}

std::string word_of(std::string_view cell, Spelling spelling) {
  if (cell.starts_with("=\"")) cell.remove_prefix(2);
  std::string word(cell);
  if (spelling.has_letters() && cell.find_first_not_of("01OXox ") == std::string_view::npos) {
    std::erase(word, ' ');
  }
  return word;
}

bool is_bit(std::string_view cell) {
  return cell == "0.0" || cell == "1.0" || (cell.size() == 1 && cell.find_first_of("01OXox") == 0);
}

}  // namespace gray
