// ruler: step i flips the bit that the ruler sequence 0 1 0 2 0 1 0 3 ... names, which is the
// lowest set bit of i.
//
// Invariant: before a store, `state` is the state at the rank being stored. The sequence repeats
// itself between multiples of a power of two, so in an unrolled run every flip but the last is a
// constant.
// Memory: none.
#include "gray/core.hpp"
#include "gray/strategy.hpp"

namespace gray {
namespace {

constexpr State lowest_set_bit(State step) { return step & -step; }

template <State Run>
void walk_in_runs(int n, Ranks ranks, Sink& sink) {
  State state = encode(static_cast<State>(ranks.first));  // the formula gives the first state
  for_each_block(n, ranks, sink, [&state](State rank, std::span<State> block) {
    for (State* out = block.data(); out != block.data() + block.size(); out += Run) {
      out[0] = state;
#pragma GCC unroll 64
      for (State step = 1; step < Run; ++step) {
        state ^= lowest_set_bit(step);
        out[step] = state;
      }
      rank += Run;
      state ^= lowest_set_bit(rank);
    }
  });
}

void walk_ruler(int n, Ranks ranks, Sink& sink) {
  n >= 6 ? walk_in_runs<64>(n, ranks, sink) : walk_in_runs<2>(n, ranks, sink);
}

}  // namespace

extern const Strategy ruler_strategy{
    .name = "ruler",
    .summary = "step i flips the lowest set bit of i",
    .walk = walk_ruler,
    .can_seek = true,
};

}  // namespace gray
