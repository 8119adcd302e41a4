// Tables: cutting a row into cells, and telling from the first rows which column holds the states.
// Where that would take a guess, these functions throw BadText.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gray {

struct Line {
  std::uint64_t number;
  std::string_view text;  ///< Without its line end.
};

struct Column {
  std::string name;
  char delimiter;                    ///< A space stands for any run of them.
  std::size_t place;                 ///< From 0.
  std::size_t width;                 ///< How many columns the table has.
  std::optional<std::size_t> index;  ///< The place of a column that numbers the rows.

  /// This column's cell, without its quotes. It is never empty. A row of totals is refused.
  std::string_view cell_in(const Line& row) const;
};

/// The column of states, if `header` names the columns of `rows`; nothing if it is not a header.
std::optional<Column> column_under(const Line& header, std::span<const Line> rows);

/// For lines that are about to be read as states alone: refuses them if they seem to be numbered.
void refuse_index(std::span<const Line> rows);

/// Below a header of one name: refuses a column that is an index, and rows that all hold more.
void check_lone_column(const Line& header, std::span<const Line> rows);

}  // namespace gray
