// xor: the state at rank i is i ^ (i >> 1), worked out afresh for each i.
//
// Invariant: none is needed. No state depends on another, so the CPU overlaps as many as it can.
// Memory: none.
#include "gray/strategy.hpp"

namespace gray {
namespace {

// Runs of a fixed length unroll fully, so that no counter or pointer is stepped between stores.
template <State Run>
void fill(State rank, std::span<State> block) {
  for (State* out = block.data(); out != block.data() + block.size(); out += Run, rank += Run) {
#pragma GCC unroll 32
    for (State i = 0; i < Run; ++i) out[i] = (rank + i) ^ ((rank + i) >> 1);
  }
}

void walk_xor(int n, Ranks ranks, Sink& sink) {
  n >= 5 ? for_each_block(n, ranks, sink, fill<32>) : for_each_block(n, ranks, sink, fill<2>);
}

}  // namespace

extern const Strategy xor_strategy{
    .name = "xor",
    .summary = "the formula i ^ (i >> 1), unrolled, with the vectoriser off",
    .walk = walk_xor,
    .can_seek = true,
};

}  // namespace gray
