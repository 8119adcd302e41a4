#include "problems/solver/constraints.hpp"

namespace gray::solver {

Constraints::Constraints(const Maze& maze, Deadline& deadline)
    : maze_(maze),
      deadline_(deadline),
      banned_(maze.n()),
      forced_(maze.n()),
      to_tip_(maze.n()),
      edges_left_(maze.size() - (maze.closed ? 0 : 1)) {
  // As if an edge led back from the end: reaching the end too early is then a loop like any other.
  if (maze.end) join_tips(maze.start, *maze.end);
}

bool Constraints::apply_rules() {
  bool sound = true;
  maze_.for_each_state([&](State state) { sound = sound && examine(state) && propagate(); });
  return sound;
}

bool Constraints::decide(Edge edge, bool use) {
  if (use) return force(edge) && propagate();
  ban(edge);
  return propagate();
}

void Constraints::ban(Edge edge) {
  banned_[edge.from] |= edge.flip;
  banned_[edge.to()] |= edge.flip;
  changes_.push_back({edge, false});
}

bool Constraints::force(Edge edge) {
  for (const State state : {edge.from, edge.to()}) {
    conflict_ = state;
    if (std::popcount(forced_[state]) == maze_.demand(state)) return false;
  }
  const State a = tip(edge.from);
  const State b = tip(edge.to());
  if (a == edge.to() && edges_left_ > 1) return false;
  forced_[edge.from] |= edge.flip;
  forced_[edge.to()] |= edge.flip;
  join_tips(a, b);
  --edges_left_;
  changes_.push_back({edge, true, a, b});
  if (edges_left_ > 1 && std::has_single_bit(a ^ b) && (undecided(a) & (a ^ b)) != 0) {
    ban({a, a ^ b});
  }
  return true;
}

bool Constraints::examine(State state) {
  deadline_.tick();
  const int most = maze_.demand(state);
  const int least = maze_.may_be_loose_end(state) ? 1 : most;
  for (;;) {
    const int choices = std::popcount(allowed(state));
    if (choices < least) {
      conflict_ = state;
      return false;
    }
    const Edge edge{state, lowest(undecided(state))};
    if (edge.flip == 0) return true;
    if (std::popcount(forced_[state]) == most) {
      ban(edge);
    } else if (choices > least) {
      return true;
    } else if (!force(edge)) {
      return false;
    }
  }
}

bool Constraints::propagate() {
  while (examined_ < changes_.size()) {
    const Edge edge = changes_[examined_++].edge;
    if (!examine(edge.from) || !examine(edge.to())) return false;
  }
  return true;
}

void Constraints::undo_to(std::size_t change_count) {
  for (; changes_.size() > change_count; changes_.pop_back()) {
    const auto& [edge, forces, from_tip, to_tip] = changes_.back();
    PerState<Flips>& marks = forces ? forced_ : banned_;
    marks[edge.from] ^= edge.flip;
    marks[edge.to()] ^= edge.flip;
    if (!forces) continue;
    join_tips(edge.from, from_tip);
    join_tips(edge.to(), to_tip);
    ++edges_left_;
  }
  examined_ = change_count;
}

}  // namespace gray::solver
