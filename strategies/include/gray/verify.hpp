// Reads walks and lists of states as people save them, and judges walks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gray/checker.hpp"

namespace gray {

struct Input {
  int fd;
  std::string name;  ///< For messages.
};

struct Verdict {
  bool valid;
  std::string message;  ///< What the walk is or, if invalid, the first bad line and why.
};

/// Streams the input through a Checker. `strict` takes only the exact form that emit writes.
/// Throws only if the input cannot be read, or the rules contradict themselves.
Verdict verify(const Input& input, Spelling spelling, const Rules& rules, bool strict = false);

struct StateList {
  std::vector<State> states;          ///< Sorted, each once.
  std::string title;                  ///< The first title line that was passed over, if any.
  std::optional<std::string> column;  ///< The name of the column that was read, if it is a table.
};

/// Reads a list of states, such as the forbidden ones. Throws an Error that names the line if an
/// entry is not a state, or if it cannot tell the states from a title or an index.
StateList read_list(const Input& input, Spelling spelling);

/// The states of read_list, and its title.
std::vector<State> read_states(const Input& input, Spelling spelling, std::string* title = nullptr);

}  // namespace gray
