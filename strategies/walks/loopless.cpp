// loopless: focus pointers, Knuth's Algorithm 7.2.1.1L. Every step takes the same few
// operations, with no counting of zeros and no loop.
//
// Invariant: where a run of ones starts at bit j of the rank, focus[j] is the first zero above the
// run; elsewhere focus[j] is j. So focus[0] is the bit to flip next.
// Memory: n + 2 pointers.
#include <bit>

#include "gray/core.hpp"
#include "gray/strategy.hpp"

namespace gray {
namespace {

using Focus = std::array<std::size_t, max_bits + 2>;

Focus focus_at(Rank rank) {
  const Rank run_starts = rank & ~(rank << 1);
  Focus focus;
  for (std::size_t j = 0; j < focus.size(); ++j) {
    focus[j] = j + ((run_starts >> j & 1) ? std::countr_one(rank >> j) : 0);
  }
  return focus;
}

void walk_loopless(int n, Ranks ranks, Sink& sink) {
  Focus focus = focus_at(ranks.first);
  Rank state = encode(ranks.first);  // 64 bits wide, since the step after the last flips bit n
  for_each_block(n, ranks, sink, [&](State /*rank*/, std::span<State> block) {
    const auto step = [&](State& out, std::size_t j) {
      out = static_cast<State>(state);
      focus[0] = 0;
      focus[j] = focus[j + 1];
      focus[j + 1] = j + 1;
      state ^= Rank{1} << j;
    };
    // At an even rank, focus[0] is always 0. Passing that constant halves the number of loads that
    // must wait for the store before them.
    for (std::size_t i = 0; i < block.size(); i += 2) {
      step(block[i], 0);
      step(block[i + 1], focus[0]);
    }
  });
}

}  // namespace

extern const Strategy loopless_strategy{
    .name = "loopless",
    .summary = "focus pointers, Knuth's Algorithm 7.2.1.1L",
    .walk = walk_loopless,
    .can_seek = true,
};

}  // namespace gray
