#include "problems/solver/cover.hpp"

#include <algorithm>

#include "gray/core.hpp"

namespace gray::solver {
namespace {

constexpr std::uint8_t source_mark = 0xFF;

Flips any_of(Flips flips, Random& random) {
  for (auto skip = random() % std::popcount(flips); skip != 0; --skip) flips &= flips - 1;
  return lowest(flips);
}

}  // namespace

Cover::Cover(const Maze& maze, const Constraints& constraints, Deadline& deadline, Random& random)
    : maze_(maze),
      constraints_(constraints),
      deadline_(deadline),
      random_(random),
      edges_(maze.n()),
      arrival_(maze.n()) {
  maze.for_each_state([&](State state) {
    const Flips cycle = (next(state, maze.n()) ^ state) | (prev(state, maze.n()) ^ state);
    edges_[state] = cycle & maze.exits(state);
    if (has_gap(state)) gaps_[parity(state)].push_back(state);
  });
  for (const State end : {maze.start, maze.end.value_or(maze.start)}) {
    if (std::popcount(edges_[end]) > maze.demand(end)) drop({end, lowest(edges_[end])});
  }
}

void Cover::toggle(Edge edge) {
  edges_[edge.from] ^= edge.flip;
  edges_[edge.to()] ^= edge.flip;
}

void Cover::drop(Edge edge) {
  toggle(edge);
  for (const State state : {edge.from, edge.to()}) gaps_[parity(state)].push_back(state);
}

void Cover::make_room(State state) {
  if (!has_gap(state)) drop({state, any_of(droppable(state), random_)});
}

void Cover::obey(const Constraints::Change& change) {
  const Edge edge = change.edge;
  if (((edges_[edge.from] & edge.flip) != 0) == change.forces) return;
  if (!change.forces) return drop(edge);
  make_room(edge.from);
  make_room(edge.to());
  toggle(edge);
}

void Cover::turn_square(State corner, Flips one, Flips other) {
  for (const Flips offset : {Flips{0}, one, other, one | other}) {
    edges_[corner ^ offset] ^= one | other;
  }
}

// Short paths disturb the cover least, so every gap gets a small breadth-first search before any
// gets a larger one. That would flood the cube on the way to a distant gap, so the last search
// steers by Hamming distance. When one side has no gap left, the other has only a loose end.
std::optional<State> Cover::repair() {
  std::vector<State>& sources = gaps_[1 - maze_.last_side()];
  // Taken in order, they would sweep what is left over into one corner, far from its partners.
  for (std::size_t i = 1; i < sources.size(); ++i)
    std::swap(sources[i], sources[random_() % (i + 1)]);
  for (const std::size_t budget : {2, 100}) {
    std::erase_if(sources, [&](State source) {
      while (has_gap(source) && search(source, std::nullopt, budget)) {
      }
      return !has_gap(source);
    });
  }
  for (; !sources.empty(); sources.pop_back()) {
    const State source = sources.back();
    while (has_gap(source)) {
      if (!search(source, pick_goal(source), SIZE_MAX)) return source;
    }
  }
  std::erase_if(gaps_[maze_.last_side()], [this](State state) { return !has_gap(state); });
  return std::nullopt;
}

// The nearest of a sample of the gaps on the other side. There is always one.
State Cover::pick_goal(State source) {
  std::vector<State>& gaps = gaps_[1 - parity(source)];
  State goal = ~source;
  for (std::size_t taken = 0; taken < std::min<std::size_t>(gaps.size(), 64);) {
    std::swap(gaps[taken], gaps[taken + random_() % (gaps.size() - taken)]);
    if (has_gap(gaps[taken])) {
      if (std::popcount(gaps[taken] ^ source) < std::popcount(goal ^ source)) goal = gaps[taken];
      ++taken;
    } else {
      gaps[taken] = gaps.back();
      gaps.pop_back();
    }
  }
  return goal;
}

void Cover::mark(State state, Flips arrival) {
  arrival_[state] = arrival != 0 ? static_cast<std::uint8_t>(std::bit_width(arrival)) : source_mark;
  marked_.push_back(state);
}

// Any gap will do. The goal only orders the search, so without a budget a failure is a proof.
bool Cover::search(State source, std::optional<State> goal, std::size_t budget) {
  for (const State state : marked_) arrival_[state] = 0;
  marked_.clear();
  for (auto& queue : queues_) queue.clear();
  std::array<std::size_t, max_bits + 1> heads{};
  std::uint64_t waiting = 0;  // the queues that hold something
  const auto enqueue = [&](State state, Flips arrival) {
    mark(state, arrival);
    const int distance = goal ? std::popcount(state ^ *goal) : 0;
    queues_[distance].push_back(state);
    waiting |= std::uint64_t{1} << distance;
  };

  enqueue(source, 0);
  // Always trying the low bits first would lead every restart down the same paths.
  const auto turn = static_cast<int>(random_() % maze_.n());
  while (waiting != 0 && marked_.size() < budget) {
    deadline_.tick();
    const int nearest = std::countr_zero(waiting);
    const State from = queues_[nearest][heads[nearest]++];
    if (heads[nearest] == queues_[nearest].size()) waiting &= waiting - 1;
    const Flips addable = constraints_.allowed(from) & ~edges_[from];
    for (Flips rest = std::rotr(addable, turn); rest != 0; rest &= rest - 1) {
      const State to = from ^ std::rotl(lowest(rest), turn);
      if (arrival_[to] != 0) continue;
      mark(to, from ^ to);
      if (has_gap(to)) {
        alternate_back_from(to);
        return true;
      }
      for (Flips drops = droppable(to); drops != 0; drops &= drops - 1) {
        if (arrival_[to ^ lowest(drops)] == 0) enqueue(to ^ lowest(drops), lowest(drops));
      }
    }
  }
  return false;
}

void Cover::alternate_back_from(State state) {
  while (arrival_[state] != source_mark) {
    const Edge edge{state, Flips{1} << (arrival_[state] - 1)};
    toggle(edge);
    state = edge.to();
  }
}

}  // namespace gray::solver
