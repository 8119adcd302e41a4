#include "verify/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "gray/spelling.hpp"
#include "verify/bad_text.hpp"
#include "verify/vocabulary.hpp"
#include "verify/words.hpp"

namespace gray {
namespace {

using Cells = std::vector<std::string_view>;

char delimiter_of(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  for (const char delimiter : {'\t', ';', '|', ','}) {
    if (line.find(delimiter) != std::string_view::npos) return delimiter;
  }
  return ' ';
}

std::string_view trim(std::string_view cell) {
  while (!cell.empty() && separator_at(cell) != 0) cell.remove_prefix(separator_at(cell));
  const Cells words = words_in(cell);
  if (words.empty()) return {};
  return {cell.data(), words.back().data() + words.back().size()};
}

// Up to a comment, and without the empty cells that spreadsheets leave at the end.
Cells cells_in(std::string_view row, char delimiter) {
  Cells cells;
  const auto add = [&](std::string_view cell) {
    if (delimiter != ' ' || !cell.empty()) cells.push_back(cell);
  };
  bool quoted = false;
  std::size_t begin = 0;
  std::size_t end = 0;
  for (; end < row.size() && (quoted || !is_comment(row.substr(end))); ++end) {
    if (row[end] == '"') quoted = !quoted;
    if (quoted || row[end] != delimiter) continue;
    add(trim(row.substr(begin, end - begin)));
    begin = end + 1;
  }
  add(trim(row.substr(begin, end - begin)));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

// Whether the cells at that place go up by one. Two states often do, so two rows are not enough
// unless they start as an index does.
bool counts_up(const std::vector<Cells>& rows, std::size_t place) {
  std::uint64_t first = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::string_view cell = place < rows[row].size() ? rows[row][place] : "";
    if (cell.ends_with(".0")) cell.remove_suffix(2);
    if (row == 0) first = std::strtoull(std::string(cell).c_str(), nullptr, 10);
    if (cell != std::to_string(first + row)) return false;
  }
  return !rows.empty() && (first <= 1 || rows.size() >= 3);
}

Cells entries_in(const Line& line) { return words_in(line.text.substr(0, line.text.find('#'))); }

std::vector<Cells> cut(std::span<const Line> rows, char delimiter) {
  std::vector<Cells> table;
  for (const Line& row : rows) table.push_back(cells_in(row.text, delimiter));
  return table;
}

// Two words above two states are more often a title than not, so names between spaces need more.
bool is_header(const Line& line, const Cells& names, std::span<const Line> rows) {
  if (names.size() < 2 || std::ranges::any_of(names, is_number)) return false;
  const char delimiter = delimiter_of(line.text);
  const bool has_index = std::ranges::any_of(names, names_an_index);
  if (delimiter != ' ' && (has_index || std::ranges::any_of(names, names_a_state))) return true;

  if (rows.empty() || delimiter_of(rows.front().text) != delimiter) return false;
  const std::string_view row = rows.front().text;
  const Cells cells = cells_in(row, delimiter);
  if (!title_at(row).empty() && std::ranges::none_of(cells, is_number)) return false;
  if (row.starts_with('[') || cells.size() < 2 || cells.size() > names.size()) return false;
  if (delimiter != ' ') return true;
  return cells.size() == names.size() && (has_index || !introduces_a_list(line.text));
}

bool may_name_an_index(std::string_view name) { return name.empty() || names_an_index(name); }

std::optional<std::size_t> place_of_index(const Cells& names, const std::vector<Cells>& table) {
  if (table.empty()) return std::nullopt;
  const Cells& first_row = table.front();
  for (std::size_t place = 0; place < std::min(names.size(), first_row.size()); ++place) {
    if (may_name_an_index(names[place]) && is_number(first_row[place])) return place;
  }
  return std::nullopt;
}

// The one column named as a state, or else the one that is not an index.
std::optional<std::size_t> place_of_states(const Cells& names, const std::vector<Cells>& table,
                                           bool trust_names) {
  std::vector<std::size_t> named;
  std::vector<std::size_t> not_indices;
  for (std::size_t place = 0; place < names.size(); ++place) {
    if (trust_names && names_a_state(names[place])) named.push_back(place);
    if (!may_name_an_index(names[place]) || !counts_up(table, place)) not_indices.push_back(place);
  }
  if (named.size() == 1) return named.front();
  if (not_indices.size() == 1) return not_indices.front();
  return std::nullopt;
}

}  // namespace

std::string_view Column::cell_in(const Line& row) const {
  const auto refuse = [&row](const std::string& why) {
    throw BadText(row.number, quote(row.text) + " " + why);
  };
  if (std::ranges::count(row.text, '"') % 2 != 0)
    refuse("has a quote that its line does not close");
  const Cells cells = cells_in(row.text, delimiter);
  if (cells.size() > width) {
    refuse(fmt::format("has {} cells, and the header names {}", cells.size(), width));
  }
  if (place >= cells.size() || cells[place].empty()) refuse("has nothing in column " + quote(name));
  const bool unnumbered = index && (*index >= cells.size() || !is_number(cells[*index]));
  if (unnumbered || names_a_total(cells.front())) {
    refuse("may be a row of totals, and not a state; start it with #, or make it like the others");
  }
  return cells[place];
}

std::optional<Column> column_under(const Line& header, std::span<const Line> rows) {
  const char delimiter = delimiter_of(header.text);
  const Cells names = cells_in(header.text, delimiter);
  if (!is_header(header, names, rows)) return std::nullopt;
  const std::vector<Cells> table = cut(rows, delimiter);
  if (const auto place = place_of_states(names, table, delimiter != ' ')) {
    return Column{std::string(names[*place]), delimiter, *place, names.size(),
                  place_of_index(names, table)};
  }
  std::vector<std::string> quoted;
  for (const std::string_view name : names) quoted.push_back(quote(name));
  throw BadText(
      header.number,
      fmt::format("cannot tell which of the columns {} holds the states; name one 'state' "
                  "in a CSV header or, if this line is a title, start it with #",
                  fmt::join(quoted, ", ")));
}

void refuse_index(std::span<const Line> rows) {
  const Line* first = nullptr;
  std::vector<Cells> table;
  for (const Line& row : rows) {
    Cells words = entries_in(row);
    if (words.size() < 2) continue;  // such as the header that pandas gives a series: ",0"
    if (first == nullptr) first = &row;
    table.push_back(std::move(words));
  }
  if (first == nullptr) return;
  const bool printed_by_r =
      first->text.substr(first->text.find_first_not_of(' ')).starts_with("[1] ");
  const bool numbered =
      table.size() >= 2 && (counts_up(table, 0) || counts_up(table, table.front().size() - 1));
  if (printed_by_r || numbered) {
    throw BadText(first->number,
                  fmt::format("{} may hold states alone, or an index too; add a header such as "
                              "'index,state', or put one state on each line",
                              quote(first->text)));
  }
}

void check_lone_column(const Line& header, std::span<const Line> rows) {
  // As pandas prints a selection: "state", then "3  4" and "7  5".
  const auto holds_several = [](const Line& row) { return entries_in(row).size() > 1; };
  if (entries_in(header).size() == 1 && names_a_state(header.text) && rows.size() > 1 &&
      std::ranges::all_of(rows, holds_several)) {
    throw BadText(rows.front().number,
                  fmt::format("{} has several entries, and the header names one column; name each, "
                              "or put one state on each line",
                              quote(rows.front().text)));
  }
  if (names_an_index(trim(header.text)) && counts_up(cut(rows, ','), 0)) {
    throw BadText(
        header.number,
        fmt::format("the only column, {}, is an index; if it holds states, name it 'state'",
                    quote(trim(header.text))));
  }
}

}  // namespace gray
