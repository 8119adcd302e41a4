// Splits text into rows and cells by RFC 4180, and finds the table among the first rows.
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

/// The first rows of the text, as a table. Whether they are meant as one is decided in head.cpp.
struct Table {
  /// `ended` says that the text reaches the end of the input.
  Table(Line text, bool ended, const Subject& subject);

  bool has_header() const { return !names.empty() && !header_is_comment; }
  Words column(std::size_t place) const;
  std::string_view name(std::size_t place) const { return names.empty() ? "" : names[place]; }

  Dialect dialect;
  std::uint64_t line = 0;  ///< Of the header, or else of the first row.
  Words names;             ///< None without a header.
  bool header_is_comment = false;
  Line body{};               ///< All that follows the header.
  std::vector<Record> rows;  ///< None if no line holds a number or a state.
  std::size_t width = 0;
  bool begins_with_text = false;  ///< Whether the first column holds text, which may start with #.
};

/// Whether the cells go up by one. Two states often do, so two cells count only from 0 or 1.
bool counts_up(const Words& cells);
/// The same, but a row or two may be out of place.
bool nearly_counts_up(const Words& cells);

}  // namespace gray
