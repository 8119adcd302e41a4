#include "problems/solver/search.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gray::solver {
namespace {

// Luby's sequence, 1 1 2 1 1 2 4 ...: many short tries for luck, and ever longer ones for a proof.
std::uint64_t luby(std::uint64_t index) {
  while (!std::has_single_bit(index + 1)) index -= std::bit_floor(index) - 1;
  return (index + 1) / 2;
}

}  // namespace

Search::Search(const Maze& maze, Deadline& deadline) : maze_(maze), deadline_(deadline) {}

Obstacle Search::run() {
  Obstacle obstacle = begin();
  for (std::uint64_t round = 1; !obstacle; ++round) {
    const std::vector<WayOut> ways = loops_.join();
    if (ways.empty()) return std::nullopt;
    // Looking for a bottleneck costs as much as several rounds, and most mazes need fewer.
    if (round == 8) {
      if (Obstacle bottleneck = find_bottleneck(maze_, deadline_)) return bottleneck;
    }
    if (!guess(ways) && !backtrack()) {
      obstacle = "an exhaustive search finds none: every choice of flips strands some states";
    }
    if (refuted_ > 32 * luby(restarts_ + 1)) restart();
  }
  // The answer is settled, but a bottleneck is the plainer reason, if there is time to find one.
  try {
    return find_bottleneck(maze_, deadline_).value_or(*obstacle);
  } catch (const TimeIsUp&) {
    return obstacle;
  }
}

Obstacle Search::begin() {
  if (!constraints_.apply_rules()) {
    return fmt::format(
        "a state with no neighbour to spare must use all its flips, and those flips leave no way "
        "through {}",
        maze_.spell(constraints_.conflict()));
  }
  for (const auto& change : constraints_.changes()) cover_.obey(change);
  if (const auto state = cover_.repair()) {
    return fmt::format("a group of states that includes {} has too few neighbours to go round",
                       maze_.spell(*state));
  }
  return std::nullopt;
}

// Undoing only ever relaxes the constraints, so the cover has nothing to undo.
bool Search::decide(Edge edge, bool use) {
  const std::size_t before = constraints_.changes().size();
  if (!constraints_.decide(edge, use)) return false;
  for (const auto& change : constraints_.changes().subspan(before)) cover_.obey(change);
  return !cover_.repair();
}

// A round costs a pass over the maze, so it opens many loops at once. A proof is shorter when each
// guess follows from the last, so some tries take one loop at a time.
bool Search::guess(std::span<const WayOut> ways) {
  if (ways.front().choices == 0) return false;
  if (restarts_ % 2 == 1 && ways.size() < 64) ways = ways.first(1);
  return std::all_of(ways.begin(), ways.end(), [this](const WayOut& way) {
    // An earlier guess may have settled this edge.
    if ((constraints_.undecided(way.edge.from) & way.edge.flip) == 0) return true;
    guesses_.push_back({way.edge, constraints_.changes().size()});
    return decide(way.edge, true);
  });
}

// Returns false when no guess is left to blame.
bool Search::backtrack() {
  while (!guesses_.empty()) {
    const Guess wrong = guesses_.back();
    guesses_.pop_back();
    ++refuted_;
    constraints_.undo_to(wrong.changes_before);
    if (decide(wrong.edge, false)) return true;
  }
  return false;
}

// The cover stays as it is, and so does whatever was proved before the first guess.
void Search::restart() {
  if (!guesses_.empty()) constraints_.undo_to(guesses_.front().changes_before);
  guesses_.clear();
  refuted_ = 0;
  ++restarts_;
}

}  // namespace gray::solver
