// What stands above the states of a walk or a list, and how they are laid out below it.
#pragma once

#include "verify/table.hpp"

namespace gray {

struct Title {
  std::uint64_t line;
  std::string text;
  bool may_go_on = false;  ///< Whether what was read as states after it may be more of the title.
};

struct Head {
  std::size_t bytes = 0;        ///< How much of the text it takes.
  std::uint64_t last_line = 1;  ///< The line on which it ends.
  std::vector<Title> titles;
  std::optional<Column> column;  ///< Where the states are, if they are in a table.
  bool one_a_line = false;       ///< Whether each of the first rows holds one entry.
  bool counted = false;          ///< Whether rows begin with a count, as R prints them: "[1] 0 1".
};

/// `text` is the start of the input, or if `ended` all of it. Throws BadText where it is ambiguous.
Head read_head(std::string_view text, bool ended, const Subject& subject);

}  // namespace gray
