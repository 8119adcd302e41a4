// Splits text into rows and cells by RFC 4180.
#pragma once

#include "verify/values.hpp"

namespace gray {

inline constexpr std::size_t longest_row = 65536;

struct Dialect {
  char delimiter = ',';
  bool padded = false;  ///< Whether any run of spaces is one delimiter, so that no cell is empty.
  bool framed = false;  ///< Whether rows begin with a '|' that ends no cell, as in Markdown.
};

/// One row, without its line end. A quoted cell may hold delimiters, quotes and line breaks.
struct Record : Line {
  /// Splits the row with which `rest.text` begins.
  Record(Line rest, Dialect dialect);

  /// The number of cells up to the last filled one. A comment after `place` does not count.
  std::size_t width(std::size_t place = 0) const;
  std::string_view cell(std::size_t at) const { return at < cells.size() ? cells[at] : ""; }
  std::size_t filled() const { return cells.size() - std::ranges::count(cells, ""); }
  bool is_empty() const { return filled() == 0 || is_blank(text); }
  /// Whether the line starts as a comment does. It may still be a row: "#1 sensor,5".
  bool is_marked() const { return cells_before_comment == 0; }
  /// Whether it also reads as a sentence, and so is no row: "# checked, twice".
  bool is_remark() const { return is_marked() && spaced; }

  Line next;    ///< All that follows the row.
  Words cells;  ///< Without the blanks, quotes and brackets around them.
  std::size_t cells_before_comment = none;
  bool spaced = true;      ///< Whether a blank follows every delimiter, as in a sentence.
  std::string_view fault;  ///< Why the row cannot be split, if it cannot.

 private:
  void add_cell(std::string_view whole, std::size_t quoted, bool by_spaces);
};

using Records = std::span<const Record>;

/// The first rows of the text, without the empty ones. `ended` says that the text reaches the end
/// of the input. If it does not, its last row may be cut short, and is left out.
std::vector<Record> split_rows(Line rest, bool ended, Dialect dialect);

}  // namespace gray
