// The formula in a plain loop, with nothing done to help or to hinder the compiler.
//
// This file is built twice: with -O2, and with -O3 for the CPU's widest vectors, which is what
// -march=native gives. The second build defines GRAY_NATIVE.
#include "gray/strategy.hpp"

namespace gray {
namespace {

inline void fill(State first, State* block, State count) {
  for (State i = 0; i < count; ++i) block[i] = (first + i) ^ ((first + i) >> 1);
}

// A whole block has a constant length, as an array in a user's program would. At -O2, GCC
// vectorises no other loop.
void walk_by_formula(int n, Ranks ranks, Sink& sink) {
  const auto size = static_cast<State>(block_size(n));
  for (Rank rank = ranks.first; rank < ranks.end; rank += size) {
    const auto first = static_cast<State>(rank);
    if (size == block_states) {
      fill(first, sink.block(), block_states);
    } else {
      fill(first, sink.block(), size);
    }
    sink.push(size);
  }
}

}  // namespace

#ifdef GRAY_NATIVE
extern const Strategy textbook_xor_native_strategy{
    .name = "textbook_xor_native",
    .summary = "the formula i ^ (i >> 1) in a plain loop, as -O3 -march=native builds it",
    .walk = walk_by_formula,
    .can_seek = true,
};
#else
extern const Strategy textbook_xor_strategy{
    .name = "textbook_xor",
    .summary = "the formula i ^ (i >> 1) in a plain loop, as -O2 builds it",
    .walk = walk_by_formula,
    .can_seek = true,
};
#endif

}  // namespace gray
