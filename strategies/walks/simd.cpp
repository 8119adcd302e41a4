// simd: whole vectors of states, at one XOR for each store.
//
// Invariant: gray(a ^ b) = gray(a) ^ gray(b). In a batch that starts at a multiple r of its size,
// the state at r + i is therefore gray(r) ^ gray(i), and the gray(i) are constants in registers.
// Memory: none.
#include "gray/strategy.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "walks/simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Vector>
HWY_INLINE Vector gray_of(Vector ranks) {
  return hn::Xor(ranks, hn::ShiftRight<1>(ranks));
}

template <std::size_t Vectors, Sink::Memory Memory, class Tag>
void walk_in_batches(Tag d, int n, Ranks ranks, Sink& sink) {
  const auto lanes = static_cast<State>(hn::Lanes(d));
  hn::Vec<Tag> offsets[Vectors];  // no std::array: its constructor is not built for each target
  for (State v = 0; v < Vectors; ++v) offsets[v] = gray_of(hn::Iota(d, v * lanes));
  const auto batch = hn::Set(d, Vectors * lanes);

  const std::size_t size = block_size(n);
  for (Rank rank = ranks.first; rank < ranks.end; rank += size) {
    // This is set again for each block. A vector that lived across the call to the sink would have
    // to be saved to the stack.
    auto batch_rank = hn::Set(d, static_cast<State>(rank));
    State* const block = sink.block();
    for (State* out = block; out != block + size; out += Vectors * lanes) {
      const auto base = gray_of(batch_rank);
#pragma GCC unroll 8
      for (std::size_t v = 0; v < Vectors; ++v) {
        if constexpr (Memory == Sink::Memory::table) {
          hn::Stream(hn::Xor(base, offsets[v]), d, out + v * lanes);  // no read before the write
        } else {
          hn::Store(hn::Xor(base, offsets[v]), d, out + v * lanes);
        }
      }
      batch_rank = hn::Add(batch_rank, batch);
    }
    sink.push(size);
  }
}

void walk_simd(int n, Ranks ranks, Sink& sink) {
  const hn::ScalableTag<State> d;
  if (block_size(n) < hn::Lanes(d)) {
    walk_in_batches<1, Sink::Memory::cached>(hn::CappedTag<State, 2>(), n, ranks, sink);
  } else if (block_size(n) < 8 * hn::Lanes(d)) {
    walk_in_batches<1, Sink::Memory::cached>(d, n, ranks, sink);
  } else if (sink.memory() == Sink::Memory::cached) {
    walk_in_batches<8, Sink::Memory::cached>(d, n, ranks, sink);
  } else {
    walk_in_batches<8, Sink::Memory::table>(d, n, ranks, sink);
    hwy::FlushStream();
  }
}

}  // namespace
}  // namespace gray::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gray {

HWY_EXPORT(walk_simd);

extern const Strategy simd_strategy{
    .name = "simd",
    .summary = "hand-written SIMD, with one XOR for each vector of states",
    .walk =
        [](int n, Ranks ranks, Sink& sink) {
          HWY_DYNAMIC_DISPATCH(walk_simd)
          (n, ranks, sink);
        },
    .can_seek = true,
    .uses_simd = true,
    .streams = true,
};

}  // namespace gray
#endif
