#include "problems/solver/loops.hpp"

#include <algorithm>
#include <map>

namespace gray::solver {

Loops::Loops(const Maze& maze, const Constraints& constraints, Cover& cover, Deadline& deadline,
             Random& random)
    : maze_(maze),
      constraints_(constraints),
      cover_(cover),
      deadline_(deadline),
      random_(random),
      labels_(maze.n()) {}

std::vector<WayOut> Loops::join() {
  label_loops();
  strays_.clear();
  maze_.for_each_state([this](State state) {
    if (loop_of(state) != longest_) join_at(state);
    if (loop_of(state) != longest_) strays_.push_back(state);
  });
  // A join lays new edges, which may lie alongside loops that have had their turn.
  for (bool joined = true; joined;) {
    joined = false;
    for (const State state : strays_) joined |= loop_of(state) != longest_ && join_at(state);
    std::erase_if(strays_, [this](State state) { return loop_of(state) == longest_; });
  }
  return ways_out();
}

void Loops::label_loops() {
  maze_.for_each_state([this](State state) { labels_[state] = 0; });
  joined_to_.assign(1, 0);
  Rank most = 0;
  const auto label_from = [&](State state) {
    if (labels_[state] != 0) return;
    const auto label = static_cast<Label>(joined_to_.size());
    joined_to_.push_back(label);
    if (const Rank length = trace(state, lowest(cover_.edges(state)), label); length > most) {
      most = length;
      longest_ = label;
    }
  };
  label_from(maze_.start);  // first, since a path must be traced from its tip
  maze_.for_each_state(label_from);
}

Rank Loops::trace(State from, Flips flip, Label label) {
  Rank length = 0;
  for (State state = from; labels_[state] == 0; ++length) {
    deadline_.tick();
    labels_[state] = label;
    state ^= flip;
    flip ^= cover_.edges(state);
  }
  return length;
}

Loops::Label Loops::loop_of(State state) {
  Label label = labels_[state];
  while (joined_to_[label] != label) label = joined_to_[label] = joined_to_[joined_to_[label]];
  return label;
}

bool Loops::join_at(State state) {
  deadline_.tick();
  const Label here = loop_of(state);
  const Flips addable = constraints_.allowed(state) & ~cover_.edges(state);
  for (Flips rest = addable; rest != 0; rest &= rest - 1) {
    const Flips across = lowest(rest);
    for (Flips both = cover_.droppable(state) & cover_.droppable(state ^ across); both != 0;
         both &= both - 1) {
      const Label there = loop_of(state ^ across);
      if (there == here || (constraints_.allowed(state ^ lowest(both)) & across) == 0) continue;
      cover_.turn_square(state, lowest(both), across);
      joined_to_[here] = there;
      return true;
    }
  }
  return false;
}

std::vector<WayOut> Loops::ways_out() {
  std::map<Label, WayOut> by_loop;
  for (const State state : strays_) {
    deadline_.tick();
    const Label here = loop_of(state);
    WayOut& way = by_loop[here];
    for (Flips rest = constraints_.allowed(state); rest != 0; rest &= rest - 1) {
      if (loop_of(state ^ lowest(rest)) == here) continue;
      if (random_() % ++way.choices == 0) way.edge = {state, lowest(rest)};
    }
  }
  std::vector<WayOut> ways;
  ways.reserve(by_loop.size());
  for (const auto& [label, way] : by_loop) ways.push_back(way);
  std::stable_sort(ways.begin(), ways.end(),
                   [](const WayOut& a, const WayOut& b) { return a.choices < b.choices; });
  return ways;
}

}  // namespace gray::solver
