#include "problems/solver/obstacles.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gray::solver {
namespace {

// Finds the pockets of a maze: the parts that hang from the rest by one state, their gate. This is
// Hopcroft and Tarjan's search for cut vertices, on an explicit stack.
class Pockets {
 public:
  struct Pocket {
    State gate;
    State inside;
    State first, end;  // the span of order() that it covers
  };

  Pockets(const Maze& maze, Deadline& deadline) : order_(maze.n()) {
    struct Frame {
      State state;
      Flips untried;
      State earliest;  // that an edge from here or below reaches
    };
    State count = order_[maze.start] = 1;
    std::vector<Frame> stack{{maze.start, maze.exits(maze.start), count}};
    while (!stack.empty()) {
      deadline.tick();
      if (Frame& top = stack.back(); top.untried != 0) {
        const State to = top.state ^ lowest(top.untried);
        top.untried &= top.untried - 1;
        if (order_[to] != 0) {
          top.earliest = std::min(top.earliest, order_[to]);
        } else {
          order_[to] = ++count;
          stack.push_back({to, maze.exits(to), count});
        }
        continue;
      }
      const Frame done = stack.back();
      stack.pop_back();
      if (stack.empty()) break;
      Frame& parent = stack.back();
      parent.earliest = std::min(parent.earliest, done.earliest);
      if (done.earliest >= order_[parent.state]) {
        found.push_back({parent.state, done.state, order_[done.state], count + 1});
      }
    }
  }

  bool reached(State state) const { return order_[state] != 0; }
  bool holds(const Pocket& pocket, State state) const {
    return pocket.first <= order_[state] && order_[state] < pocket.end;
  }

  std::vector<Pocket> found;  ///< A pocket comes after the pockets within it.

 private:
  PerState<State> order_;
};

}  // namespace

Obstacle find_miscount(const Maze& maze) {
  if (maze.closed && maze.size() == 1)
    return "only the start is free, and it has nowhere to flip to";
  if (maze.end == maze.start && maze.size() > 1) {
    return "the start and the end are the same state; for a closed walk, give no end";
  }
  const int first_side = parity(maze.start);
  const Rank like_start = maze.size_of_side(first_side);
  const Rank unlike_start = maze.size_of_side(1 - first_side);
  const bool may_be_level = !maze.end || parity(*maze.end) != first_side;
  const bool may_lead = !maze.closed && (!maze.end || parity(*maze.end) == first_side);
  if (like_start == unlike_start ? may_be_level : may_lead && like_start == unlike_start + 1) {
    return std::nullopt;
  }
  return fmt::format(
      "flips alternate between states of even and odd parity, so this walk needs {}{}; {} even and "
      "{} odd states are free",
      may_be_level ? "as many of each" : "",
      may_lead ? fmt::format("{}one more {}", may_be_level ? ", or " : "",
                             first_side == 0 ? "even than odd" : "odd than even")
               : "",
      maze.size_of_side(0), maze.size_of_side(1));
}

Obstacle find_dead_end(Maze& maze) {
  Obstacle obstacle;
  std::string why_not_last;
  maze.for_each_state([&](State state) {
    const int exits = std::popcount(maze.exits(state));
    if (obstacle || exits >= maze.demand(state)) return;
    if (exits == 0) {
      obstacle = fmt::format("{} has no free neighbour", maze.spell(state));
    } else if (maze.may_be_loose_end(state)) {
      maze.end = state;
      why_not_last = fmt::format(", as has {}, and only one can be last", maze.spell(state));
    } else {
      if (maze.has_loose_end()) why_not_last = ", and the wrong parity to be last";
      obstacle = fmt::format("{} has only one free neighbour{}", maze.spell(state), why_not_last);
    }
  });
  return obstacle;
}

Obstacle find_bottleneck(const Maze& maze, Deadline& deadline) {
  const Pockets pockets(maze, deadline);
  Obstacle obstacle;
  maze.for_each_state([&](State state) {
    if (obstacle || pockets.reached(state)) return;
    obstacle = fmt::format("forbidden states cut {} off from the start", maze.spell(state));
  });
  if (obstacle) return obstacle;

  // A walk that passes a gate stays behind it, so every pocket must hold its last state. A loose
  // end would lie in the innermost pocket. A cycle has room for just one pocket: all but the start.
  const State last = maze.end.value_or(pockets.found.front().inside);
  for (const auto& pocket : pockets.found) {
    if (maze.closed ? pocket.end - pocket.first + 1 == maze.size() : pockets.holds(pocket, last)) {
      continue;
    }
    return fmt::format("the only way to {} and back is through {}{}", maze.spell(pocket.inside),
                       maze.spell(pocket.gate),
                       maze.has_loose_end()
                           ? fmt::format(", and {} lies in another dead end", maze.spell(last))
                           : "");
  }
  return std::nullopt;
}

}  // namespace gray::solver
