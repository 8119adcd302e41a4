// Reads walks and lists of states as people save them, and judges walks.
#pragma once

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

/// Reads a list of states, such as the forbidden ones: sorted, each once. Throws an Error that
/// names the line if one is not a state. `title` gets a title line that was passed over.
std::vector<State> read_states(const Input& input, Spelling spelling, std::string* title = nullptr);

}  // namespace gray
