// xor_autovec: the loop of `xor`, left to the compiler's vectoriser.
//
// Highway only compiles it once for each instruction set and picks the one that `simd` uses; there
// are no intrinsics. The counter is 32 bits wide like the states: a 64-bit one halves the lanes and
// adds shuffles.
// Memory: none.
#include "gray/core.hpp"
#include "gray/strategy.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "walks/xor_autovec.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {
namespace {

void fill_autovec(State rank, std::span<State> block) {
  State* out = block.data();
  State* const end = out + block.size();
#ifdef __clang__
#pragma clang loop interleave_count(8)
#else
  // In a plain loop, GCC computes each vector of ranks from the one before, however far it unrolls,
  // so each must wait for the last. In an inner loop of fixed length, all are computed from the
  // first, as they are when Clang interleaves.
  constexpr State run = 8 * HWY_LANES(State);
  for (; end - out >= run; out += run, rank += run) {
    for (State i = 0; i < run; ++i) out[i] = encode(rank + i);
  }
#endif
  for (; out != end; ++out) *out = encode(rank++);
}

}  // namespace
}  // namespace gray::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gray {
namespace {

HWY_EXPORT(fill_autovec);

void walk_autovec(int n, Ranks ranks, Sink& sink) {
  for_each_block(n, ranks, sink, [](State rank, std::span<State> block) {
    HWY_DYNAMIC_DISPATCH(fill_autovec)(rank, block);
  });
}

}  // namespace

extern const Strategy xor_autovec_strategy{
    .name = "xor_autovec",
    .summary = "the formula, vectorised by the compiler, eight vectors to an iteration",
    .walk = walk_autovec,
    .can_seek = true,
    .uses_simd = true,
};

}  // namespace gray
#endif
