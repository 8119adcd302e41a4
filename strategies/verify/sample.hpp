// The first rows of an input, from which its layout is judged before the rest is streamed.
#pragma once

#include <optional>
#include <span>

#include "gray/spelling.hpp"
#include "verify/words.hpp"

namespace gray {

/// What the input is meant to be.
struct Subject {
  Spelling spelling;
  /// The number of states, if it is a walk. A list has any number, in any order.
  std::optional<Rank> length{};
  std::optional<std::string> column{};  ///< The user's choice: a name, or a number from 1.

  bool is_list() const { return !length; }
  bool is_value(std::string_view word) const;
  std::size_t values_among(const Words& words) const;
  /// The option that sets `column`.
  std::string_view column_option() const { return is_list() ? "--forbid-column" : "--column"; }
};

struct Line {
  std::uint64_t number;
  std::string_view text;  ///< Without its line end.
};
using Rows = std::span<const Line>;

struct Sample {
  std::vector<Line> rows;      ///< What is not blank, without its comment.
  std::vector<Line> comments;  ///< Those that have a line to themselves, without their mark.
  bool whole = false;          ///< Whether no row follows.
};

/// `ended` says that the text is all of the input.
Sample sample_of(std::string_view text, bool ended);

/// The first words of the rows, in reading order.
Words entries_in(Rows rows);

/// Three in four: what is left of a pattern when a small table has a slip or two.
constexpr bool is_most(std::size_t part, std::size_t all) {
  return all != 0 && 4 * part >= 3 * all;
}

/// How many of the entries do not carry a walk on to a new state, or at the end back to its start.
std::size_t missteps_in(const Words& entries, Spelling spelling);
/// Whether most of them do. Entries that were cut up in the wrong way do not.
bool is_like_a_walk(const Words& entries, Spelling spelling);

}  // namespace gray
