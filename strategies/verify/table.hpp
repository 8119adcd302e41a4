// Tables: cutting rows into cells, and knowing a header and an index.
#pragma once

#include <string>

#include "verify/sample.hpp"

namespace gray {

/// A space stands for any run of them.
char delimiter_of(std::string_view row);
/// Without their quotes, and without the empty ones that spreadsheets leave at the end.
Words cells_in(std::string_view row, char delimiter);

/// Whether the line names the columns of the rows.
bool is_header(const Line& line, Rows rows, const Subject& subject);

/// Whether the cells go up by one. Two states often do, so two are not enough unless they start as
/// an index does.
bool counts_up(const Words& cells);
/// The same, but a row or two may be out of place.
bool nearly_counts_up(const Words& cells);

/// The first rows of a table, by column.
struct Table {
  /// There is a header, or a row, or both.
  Table(const std::optional<Line>& header, Rows rows);

  std::uint64_t line;  ///< Where it begins.
  char delimiter;
  Words names;  ///< None without a header.
  std::vector<Words> columns;
};

/// Where in each row its state is.
struct Column {
  std::string name;  ///< For messages: "column 'gray'", "columns 2 to 4".
  char delimiter;
  std::size_t place;  ///< From 0.
  std::size_t span;   ///< 1, or n if each bit has a column.
  std::size_t width;  ///< How many columns the table has.
  bool has_header;
  std::optional<std::size_t> index;  ///< The place of a column that numbers the rows.

  /// The state in that row, as one word. Throws BadText if the row is not like the others.
  std::string word_in(const Line& row, Spelling spelling) const;
};

/// The cell as one word: among letters, "0110 1001" loses its space, and ="0110" its formula.
std::string word_of(std::string_view cell, Spelling spelling);
/// Whether a cell holds one letter of a state.
bool is_bit(std::string_view cell);

}  // namespace gray
