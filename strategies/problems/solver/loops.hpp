// Joins the loops of a cover into as few as it can. An open walk's path counts as a loop.
//
// Where two loops run side by side, along opposite sides of a square, taking the other two sides in
// their place makes one loop of them. In a cube with few forbidden states, that alone does it.
#pragma once

#include "problems/solver/cover.hpp"

namespace gray::solver {

/// An edge that leaves a loop. Any walk takes one of each loop's ways out.
struct WayOut {
  Edge edge{};       ///< Picked at random, if there is one.
  Rank choices = 0;  ///< The number that it was picked from.
};

class Loops {
 public:
  Loops(const Maze& maze, const Constraints& constraints, Cover& cover, Deadline& deadline,
        Random& random);

  /// Joins what it can of a cover without gaps. Returns a way out of each loop that is left, other
  /// than the longest, those with the fewest choices first: nothing if the cover is now a walk.
  std::vector<WayOut> join();

 private:
  using Label = State;

  void label_loops();
  Rank trace(State from, Flips flip, Label label);
  Label loop_of(State state);
  bool join_at(State state);
  std::vector<WayOut> ways_out();

  const Maze& maze_;
  const Constraints& constraints_;
  Cover& cover_;
  Deadline& deadline_;
  Random& random_;
  PerState<Label> labels_;
  std::vector<Label> joined_to_;  // union-find over the labels
  Label longest_ = 0;             // always a root
  std::vector<State> strays_;     // the states outside the longest loop
};

}  // namespace gray::solver
