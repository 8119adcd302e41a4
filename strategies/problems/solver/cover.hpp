// A cover gives every state as many edges as a walk would, but may fall into several loops.
//
// Every edge joins an even state to an odd one, so finding a cover is bipartite matching: a state
// that is short of an edge gets one by a path that alternately adds and drops edges, and ends at
// another such state. If there is no such path there is no cover, and so no walk.
#pragma once

#include <random>

#include "problems/solver/constraints.hpp"

namespace gray::solver {

using Random = std::minstd_rand;

class Cover {
 public:
  /// Begins with what the forbidden states leave of the reflected cycle.
  Cover(const Maze& maze, const Constraints& constraints, Deadline& deadline, Random& random);

  Flips edges(State state) const { return edges_[state]; }
  /// The edges that the constraints let it drop.
  Flips droppable(State state) const { return edges_[state] & ~constraints_.forced(state); }

  /// Takes in a forced edge, or drops a banned one. That may leave gaps.
  void obey(const Constraints::Change& change);
  /// Fills every gap, but for a loose end. Returns a state that cannot be served, if there is one.
  std::optional<State> repair();
  /// Swaps two opposite sides of the square with these flips for the other two.
  void turn_square(State corner, Flips one, Flips other);

 private:
  bool has_gap(State state) const { return std::popcount(edges_[state]) < maze_.demand(state); }
  void toggle(Edge edge);
  void drop(Edge edge);
  void make_room(State state);
  State pick_goal(State source);
  bool search(State source, std::optional<State> goal, std::size_t budget);
  void mark(State state, Flips arrival);
  void alternate_back_from(State state);

  const Maze& maze_;
  const Constraints& constraints_;
  Deadline& deadline_;
  Random& random_;
  PerState<Flips> edges_;
  std::array<std::vector<State>, 2> gaps_;  // by parity; some may have been filled since

  // The search for a path.
  PerState<std::uint8_t> arrival_;  // 1 + the bit flipped to get here, or 0 if not reached
  std::vector<State> marked_;
  std::array<std::vector<State>, max_bits + 1> queues_;  // by distance from the goal
};

}  // namespace gray::solver
