// The cube with its forbidden states taken out, and what a walk owes each state that is left.
//
// The solver thinks of a walk as a set of edges, two at each state and one at an end. A state's
// edges are a mask of the bits that they flip, so `state ^ flip` is the state across an edge.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <vector>

#include "gray/checker.hpp"
#include "gray/memory.hpp"

namespace gray::solver {

using Flips = State;

struct Edge {
  State from;
  Flips flip;

  State to() const { return from ^ flip; }
};

constexpr Flips lowest(Flips flips) { return flips & -flips; }
constexpr int parity(State state) { return std::popcount(state) & 1; }

/// A value for each state of the cube, zero at first, and free of cost until it is written.
template <class T>
class PerState {
 public:
  explicit PerState(int n) : pages_(state_count(n) * sizeof(T)) {}

  T& operator[](State state) { return pages_.as<T>()[state]; }
  const T& operator[](State state) const { return pages_.as<T>()[state]; }

 private:
  Pages pages_;
};

class Maze {
 public:
  Maze(Spelling spelling, const Rules& rules);

  int n() const { return spelling_.n; }
  std::string spell(State state) const { return gray::spell(state, spelling_); }

  Rank size() const { return sides_[0] + sides_[1]; }
  Rank size_of_side(int side) const { return sides_[side]; }
  bool is_free(State state) const { return free_[state / 64] >> state % 64 & 1; }
  /// The edges that lead to free states.
  Flips exits(State state) const { return exits_[state]; }

  template <class Visit>
  void for_each_state(Visit visit) const {
    for (State word = 0; word < free_.size(); ++word) {
      for (std::uint64_t rest = free_[word]; rest != 0; rest &= rest - 1) {
        visit(static_cast<State>(64 * word + std::countr_zero(rest)));
      }
    }
  }

  /// How many edges the state has in a walk, unless it turns out to be a loose end.
  int demand(State state) const { return !closed && (state == start || state == end) ? 1 : 2; }
  /// Whether the search is to choose the last state.
  bool has_loose_end() const { return !closed && !end; }
  /// Flips alternate between even and odd states, so the number of states fixes the last one's
  /// side.
  int last_side() const { return parity(start) ^ static_cast<int>((size() - 1) % 2); }
  bool may_be_loose_end(State state) const {
    return has_loose_end() && state != start && parity(state) == last_side();
  }

  State start;
  std::optional<State> end;
  bool closed;

 private:
  Spelling spelling_;
  std::vector<std::uint64_t> free_;
  PerState<Flips> exits_;
  std::array<Rank, 2> sides_{};
};

}  // namespace gray::solver
