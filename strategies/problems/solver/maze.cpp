#include "problems/solver/maze.hpp"

namespace gray::solver {

Maze::Maze(Spelling spelling, const Rules& rules)
    : start(rules.start),
      end(rules.end),
      closed(rules.closes()),
      spelling_(spelling),
      free_(round_up(state_count(n()), 64) / 64, ~std::uint64_t{0}),
      exits_(n()) {
  if (n() < 6) free_[0] >>= 64 - state_count(n());
  sides_.fill(state_count(n()) / 2);
  for (const State state : rules.forbidden) {
    if (!is_free(state)) continue;  // listed twice
    free_[state / 64] ^= std::uint64_t{1} << state % 64;
    --sides_[parity(state)];
  }

  // Work from whichever are fewer, the forbidden states or the free.
  const Flips all = state_mask(n());
  if (rules.forbidden.size() < size()) {
    for_each_state([&](State state) { exits_[state] = all; });
    for (const State state : rules.forbidden) {
      for (Flips flip = 1; flip <= all; flip *= 2) exits_[state ^ flip] &= ~flip;
    }
  } else {
    for_each_state([&](State state) {
      for (Flips flip = 1; flip <= all; flip *= 2) exits_[state] |= is_free(state ^ flip) * flip;
    });
  }
}

}  // namespace gray::solver
