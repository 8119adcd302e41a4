// fused: text straight from ranks, at one shuffle for each vector stored and no work for each
// state.
//
// gray(a ^ b) = gray(a) ^ gray(b), so all aligned runs of 256 lines have one shape, and differ only
// in the letters that their first state gives to each column. A stencil holds the shape, as indices
// into a palette of those letters, and a run is the stencil looked up in the palette. Stores go in
// order of address, which is what caches beyond the first need.
// The stencil takes 18 KiB for each thread, and the palettes 2 KiB.
#include <algorithm>
#include <array>

#include "encoders/stencil.hpp"
#include "gray/core.hpp"
#include "gray/encoder.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoders/fused.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

class FusedEncoder {
 public:
  FusedEncoder(Spelling spelling, State start)
      : spelling_(spelling), start_(start), mask_(state_mask(spelling.n)) {
    const Palette blank = palette_for(spelling, 0);
    for (State i = 0; i < low_.size(); ++i) {
      low_[i] = palette_for(spelling, i << first_open_bit);
      high_[i] = palette_for(spelling, i << (first_open_bit + half_bits));
      for (std::size_t place = 0; place < blank.size(); ++place) high_[i][place] ^= blank[place];
    }
  }

  char* operator()(Ranks ranks, char* out) const {
    if ((ranks.first | ranks.end) % run_lines != 0) return with_ragged_ends(ranks, out);
    for (Rank rank = ranks.first; rank != ranks.end; rank += run_lines) out = whole_run(rank, out);
    return out;
  }

 private:
  static constexpr int half_bits = open_bits / 2;

  HWY_INLINE char* whole_run(Rank rank, char* text) const {
    const State state = start_ ^ encode(static_cast<State>(rank) & mask_);
    const Palette& low = low_[state >> first_open_bit & state_mask(half_bits)];
    const Palette& high = high_[state >> (first_open_bit + half_bits) & state_mask(half_bits)];
    const std::uint8_t* indices = Stencil::of(spelling_, state, text);
    auto* out = reinterpret_cast<std::uint8_t*>(text);
    const std::uint8_t* const end = out + run_lines * spelling_.line_bytes();
#if HWY_TARGET == HWY_SCALAR  // one lane, which cannot hold a palette
    for (; out != end; ++out, ++indices) *out = low[*indices] ^ high[*indices];
#else
    const hn::ScalableTag<std::uint8_t> d;
    const auto palette = hn::Xor(hn::LoadDup128(d, low.data()), hn::LoadDup128(d, high.data()));
    do {
#pragma GCC unroll 16
      for (std::size_t i = 0; i < run_lines; i += hn::MaxLanes(d)) {
        hn::StoreU(hn::TableLookupBytes(palette, hn::Load(d, indices + i)), d, out + i);
      }
      indices += run_lines;
      out += run_lines;
    } while (out != end);
#endif
    return reinterpret_cast<char*>(out);
  }

  HWY_NOINLINE char* with_ragged_ends(Ranks ranks, char* out) const {
    const std::size_t line_bytes = spelling_.line_bytes();
    for (Rank rank = ranks.first; rank != ranks.end;) {
      const Rank skipped = rank % run_lines;
      const Rank lines = std::min(run_lines - skipped, ranks.end - rank);
      if (lines == run_lines) {
        out = whole_run(rank, out);
      } else {
        std::array<char, (max_bits + 1) * run_lines> run;
        whole_run(rank - skipped, run.data());
        out = std::copy_n(&run[skipped * line_bytes], lines * line_bytes, out);
      }
      rank += lines;
    }
    return out;
  }

  // A palette is the XOR of one for each half of the open bits.
  alignas(16) std::array<Palette, 1 << half_bits> low_{};
  alignas(16) std::array<Palette, 1 << half_bits> high_{};
  Spelling spelling_;
  State start_;
  State mask_;
};

RankEncoder make_fused(Spelling spelling, State start) { return FusedEncoder(spelling, start); }

}  // namespace
}  // namespace gray::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gray {

HWY_EXPORT(make_fused);

extern const Encoder fused_encoder{
    .name = "fused",
    .summary = "text straight from ranks: a stencil of 256 lines, filled in by shuffles",
    .from_ranks = [](Spelling spelling,
                     State start) { return HWY_DYNAMIC_DISPATCH(make_fused)(spelling, start); },
    .uses_simd = true,
};

}  // namespace gray
#endif
