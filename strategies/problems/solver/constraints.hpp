// The edges that the walk must use and those that it may not, with all that follows from them.
//
// Three rules draw the consequences: a state with no edge to spare uses all that it has; a state
// that has all it needs uses no other; and no edge may close a loop that leaves states out.
#pragma once

#include "problems/solver/deadline.hpp"
#include "problems/solver/maze.hpp"

namespace gray::solver {

class Constraints {
 public:
  struct Change {
    Edge edge;
    bool forces;                     ///< Else it bans.
    State from_tip = 0, to_tip = 0;  ///< The far tips of the two chains that a forced edge joined.
  };

  Constraints(const Maze& maze, Deadline& deadline);

  Flips allowed(State state) const { return maze_.exits(state) & ~banned_[state]; }
  Flips forced(State state) const { return forced_[state]; }
  /// Allowed, and not forced.
  Flips undecided(State state) const { return allowed(state) & ~forced(state); }

  // These return false on a contradiction. The caller must then undo.
  bool apply_rules();
  bool decide(Edge edge, bool use);

  /// The state at which the last contradiction showed.
  State conflict() const { return conflict_; }
  std::span<const Change> changes() const { return changes_; }
  void undo_to(std::size_t change_count);

 private:
  // Forced edges form chains. For a state at one tip of a chain, this is the other tip.
  State tip(State state) const { return state ^ to_tip_[state]; }
  void join_tips(State a, State b) { to_tip_[a] = to_tip_[b] = a ^ b; }
  bool force(Edge edge);
  void ban(Edge edge);
  bool examine(State state);
  bool propagate();

  const Maze& maze_;
  Deadline& deadline_;
  PerState<Flips> banned_;
  PerState<Flips> forced_;
  PerState<State> to_tip_;
  Rank edges_left_;  // to force, until the chain is the whole walk
  std::vector<Change> changes_;
  std::size_t examined_ = 0;  // of the changes
  State conflict_ = 0;
};

}  // namespace gray::solver
