// fused: text straight from ranks, at one XOR for each vector stored and no work for each state.
//
// gray(a ^ b) = gray(a) ^ gray(b), and spelling is linear too. So the text of an aligned run of
// lines is the text of the first run, XOR one repeated line.
//
// With V bytes a vector, V lines fill a whole number of vectors: call them a row. Cut a run into
// rows, and the vectors below one another form a strip, in which every lane keeps its column. The
// rows of a strip differ by a Gray code of their own, so each is the one above XOR one of a few
// constants. A strip thus loads its constants once and then only XORs and stores.
// The tables take 6 KiB at n=30 with AVX2.
#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "encoders/columns.hpp"
#include "gray/core.hpp"
#include "gray/encoder.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoders/fused.cpp"
#include <hwy/foreach_target.h>

#include "encoders/columns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {
namespace {

class FusedEncoder {
 public:
  FusedEncoder(Spelling spelling, State start)
      : spelling_(spelling), strips_(spelling.line_bytes()) {
    for (std::size_t offset = 0; offset < lanes * strips_.size(); ++offset) {
      const Column column = column_at(spelling, offset);
      const auto toggle_for = [&](State state) {
        return (state >> 8 * column.byte & column.bit) ? letter_toggle(spelling) : 0;
      };
      Strip& strip = strips_[offset / lanes];
      const std::size_t lane = offset % lanes;
      strip.byte[lane] = column.byte;
      strip.bit[lane] = column.bit;
      strip.top[lane] = column.blank ^ toggle_for(start ^ state_at(offset / strips_.size()));
      for (std::size_t level = 0; level < levels; ++level) {
        const Rank below = lanes << level;
        strip.step[level][lane] = toggle_for(state_at(below - lanes) ^ state_at(below));
      }
    }
  }

  char* operator()(Ranks ranks, char* out) const {
    const Rank first = std::min(ranks.end, (ranks.first + run_lines - 1) / run_lines * run_lines);
    const Rank end = std::max(first, ranks.end / run_lines * run_lines);
    if (ranks.first != first) out = part_of_run({ranks.first, first}, out);
    out = whole_runs({first, end}, out);
    return end == ranks.end ? out : part_of_run({end, ranks.end}, out);
  }

 private:
  static constexpr std::size_t lanes = hn::MaxLanes(ByteTag());
  static constexpr std::size_t rows = run_lines / lanes;
  static constexpr std::size_t levels = std::countr_zero(rows);

  using Lanes = std::array<std::uint8_t, lanes>;
  struct alignas(lanes) Strip {
    Lanes byte;
    Lanes bit;
    Lanes top;                       // the first row of the first run
    std::array<Lanes, levels> step;  // from one row to the next, by the ruler sequence
  };

  State state_at(Rank rank) const {
    return encode(static_cast<State>(rank) & state_mask(spelling_.n));
  }

  HWY_INLINE char* whole_runs(Ranks ranks, char* text) const {
    const ByteTag d;
    const Bytes toggle = hn::Set(d, letter_toggle(spelling_));
    const std::span<const Strip> strips = strips_;
    const std::size_t row_bytes = lanes * strips.size();
    for (Rank rank = ranks.first; rank != ranks.end; rank += run_lines, text += rows * row_bytes) {
      const State state = state_at(rank);
      auto* out = reinterpret_cast<std::uint8_t*>(text);
      for (const Strip& strip : strips) {
        Bytes step[levels];
        for (std::size_t i = 0; i < levels; ++i) step[i] = hn::Load(d, strip.step[i].data());
        Bytes letters = hn::Xor(
            hn::Load(d, strip.top.data()),
            toggles(state, hn::Load(d, strip.byte.data()), hn::Load(d, strip.bit.data()), toggle));
        hn::StoreU(letters, d, out);
#pragma GCC unroll 16
        for (std::size_t row = 1; row < rows; ++row) {
          letters = hn::Xor(letters, step[std::countr_zero(row)]);
          hn::StoreU(letters, d, out + row * row_bytes);
        }
        out += lanes;
      }
    }
    return text;
  }

  HWY_NOINLINE char* part_of_run(Ranks ranks, char* out) const {
    std::array<char, (max_bits + 1) * run_lines> run;
    const Rank first = ranks.first / run_lines * run_lines;
    whole_runs({first, first + run_lines}, run.data());
    const std::size_t line_bytes = spelling_.line_bytes();
    return std::copy_n(&run[(ranks.first - first) * line_bytes], ranks.size() * line_bytes, out);
  }

  Spelling spelling_;
  std::vector<Strip> strips_;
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
    .summary = "text straight from ranks: a template XOR one repeated line",
    .from_ranks = [](Spelling spelling,
                     State start) { return HWY_DYNAMIC_DISPATCH(make_fused)(spelling, start); },
    .uses_simd = true,
};

}  // namespace gray
#endif
