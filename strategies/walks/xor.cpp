// xor: the state at rank i is i ^ (i >> 1), worked out afresh for each i.
//
// Invariant: none is needed. No state depends on another, so the CPU overlaps as many as it can.
// Memory: none.
#include "gray/strategy.hpp"

namespace gray {
namespace {

void fill(State rank, std::span<State> block) {
#pragma GCC unroll 16
  for (State& state : block) {
    state = rank ^ (rank >> 1);
    ++rank;
  }
}

}  // namespace

extern const Strategy xor_strategy{
    .name = "xor",
    .summary = "the formula i ^ (i >> 1), one index at a time",
    .walk = [](int n, Ranks ranks, Sink& sink) { for_each_block(n, ranks, sink, fill); },
    .can_seek = true,
};

}  // namespace gray
