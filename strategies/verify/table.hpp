// Finds the table among the first rows of a text: its header, and where its rows begin.
#pragma once

#include "verify/record.hpp"

namespace gray {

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

}  // namespace gray
