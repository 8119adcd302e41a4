// Picks the method for the rules: a construction if nothing is forbidden, else a search.
#include "gray/solve.hpp"

#include <fmt/format.h>

#include "gray/error.hpp"
#include "gray/strategy.hpp"
#include "problems/solver/search.hpp"
#include "problems/solver/whole_cube.hpp"

namespace gray {
namespace {

using namespace solver;
using Answer = Outcome::Answer;

Outcome solve_whole_cube(Spelling spelling, const Rules& rules, const WalkConsumer& consume) {
  if (rules.end && parity(*rules.end) == parity(rules.start)) {
    return {Answer::none,
            fmt::format("{} and {} differ in {} bits, and the ends of a walk over all states "
                        "differ in an odd number",
                        spell(rules.start, spelling), spell(*rules.end, spelling),
                        std::popcount(rules.start ^ *rules.end))};
  }
  walk_whole_cube(spelling.n, rules, consume);
  return {Answer::found};
}

void read_walk(const Maze& maze, const Cover& cover, const WalkConsumer& consume) {
  std::vector<State> block;
  State state = maze.start;
  Flips flip = lowest(cover.edges(state));
  for (Rank left = maze.size() + (maze.closed ? 1 : 0); left != 0; left -= block.size()) {
    block.resize(std::min<Rank>(left, block_states));
    for (State& out : block) {
      out = state;
      state ^= flip;
      flip ^= cover.edges(state);
    }
    consume(block);
  }
}

Outcome solve_maze(Maze maze, Deadline& deadline, const WalkConsumer& consume) {
  if (Obstacle obstacle = find_miscount(maze)) return {Answer::none, *obstacle};
  // The walks that are not a set of edges: no edge at all, and one edge there and back.
  if (const Flips exits = maze.exits(maze.start);
      maze.size() == 1 || (maze.size() == 2 && maze.closed && exits != 0)) {
    const std::array walk{maze.start, maze.start ^ exits, maze.start};
    consume({walk.data(), maze.closed ? walk.size() : 1});
    return {Answer::found};
  }
  if (Obstacle obstacle = find_dead_end(maze)) return {Answer::none, *obstacle};
  Search search(maze, deadline);
  if (Obstacle obstacle = search.run()) return {Answer::none, *obstacle};
  read_walk(maze, search.cover(), consume);
  return {Answer::found};
}

}  // namespace

void require_forbidding_bits(int n) {
  if (n > max_forbidding_bits) {
    throw Error(
        fmt::format("with forbidden states N must be at most {}, not {}", max_forbidding_bits, n));
  }
}

Outcome solve(Spelling spelling, const Rules& rules, Seconds time_limit,
              const WalkConsumer& consume) {
  require_consistent(rules, spelling);
  if (rules.forbidden.empty()) return solve_whole_cube(spelling, rules, consume);
  require_forbidding_bits(spelling.n);
  constexpr std::uint64_t bytes_a_state = 25;  // six tables of words, and one of bytes
  require_memory(bytes_a_state * state_count(spelling.n), "the search");
  try {
    Deadline deadline(time_limit);
    return solve_maze(Maze(spelling, rules), deadline, consume);
  } catch (const TimeIsUp&) {
    return {Answer::undecided,
            fmt::format("{:g} s of search found neither a walk nor a proof that there is none",
                        time_limit.count())};
  }
}

}  // namespace gray
