// A reflected walk ends one flip from its start, on whichever bit is made its slowest. For ends
// further apart, split the cube on a bit in which they differ, cover the start's half with such a
// walk, and cross over: the ends of what remains again differ in an odd number of bits.
#include "problems/solver/whole_cube.hpp"

#include <algorithm>
#include <vector>

#include "gray/core.hpp"
#include "gray/strategy.hpp"

namespace gray::solver {
namespace {

constexpr State highest_bit(State bits) { return std::bit_floor(bits); }

// Every state that differs from `start` within `bits`, ending at start ^ slowest.
void walk_subcube(State start, State bits, State slowest, const WalkConsumer& consume) {
  std::vector<State> flips;
  for (State rest = bits ^ slowest; rest != 0; rest &= rest - 1) flips.push_back(rest & -rest);
  flips.push_back(slowest);
  const auto n = static_cast<int>(flips.size());

  std::vector<State> block{start};
  for_each_flip(std::min(n, block_bits),
                [&](int bit) { block.push_back(block.back() ^ flips[bit]); });
  consume(block);
  // Each block is the one before it, moved so that it begins one flip from where that one ended.
  for (Rank rank = block.size(); rank < state_count(n); rank += block.size()) {
    const State shift = block.front() ^ block.back() ^ flips[flip_index(rank)];
    for (State& state : block) state ^= shift;
    consume(block);
  }
}

}  // namespace

void walk_whole_cube(int n, const Rules& rules, const WalkConsumer& consume) {
  State bits = state_mask(n);
  State from = rules.start;
  const State end = rules.end.value_or(from ^ highest_bit(bits));
  while (!std::has_single_bit(from ^ end)) {
    const State split = highest_bit(from ^ end);
    const State slowest = highest_bit(from ^ end ^ split);
    bits ^= split;
    walk_subcube(from, bits, slowest, consume);
    from ^= slowest ^ split;
  }
  walk_subcube(from, bits, from ^ end, consume);
  if (rules.closes()) consume({&rules.start, 1});
}

}  // namespace gray::solver
