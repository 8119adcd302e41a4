// What stands above the states of a list: titles, and the header of a table. No checker will miss a
// state that a list has lost, so a line is passed over only if it cannot be a bad entry.
#pragma once

#include <functional>

#include "verify/table.hpp"

namespace gray {

struct ListHead {
  std::size_t bytes = 0;             ///< How much of the text it takes.
  std::uint64_t last_line = 1;       ///< The line on which it ends.
  std::optional<std::string> title;  ///< The first one.
  std::optional<Column> column;      ///< Where the states are, if the list is a table.
};

/// `text` is the start of the list. Throws BadText where it is ambiguous.
ListHead read_list_head(std::string_view text,
                        const std::function<bool(std::string_view)>& is_state);

}  // namespace gray
