// fused: makes text straight from ranks, with one byte shuffle for each vector stored and no work
// for each state.
//
// If a vector has V bytes, then V lines of text fill a whole number of vectors. Call those lines a
// row. Since gray(a ^ b) = gray(a) ^ gray(b), every aligned row has the same pattern of flips, and
// rows differ only in their first state. So the pattern is stored once, as shuffle indices (the
// stencil), and the letters that depend on the first state are kept in a 16-byte table (the
// palette). Shuffling the palette by the stencil gives a row's text, and one XOR gives the next
// row's palette.
//
// Stores go in order of address, which the caches beyond L1 need to run at full speed. Memory: 2
// KiB of palettes, and an 8 KiB stencil for each thread.
#include <algorithm>
#include <array>
#include <utility>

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
using ByteTag = hn::ScalableTag<std::uint8_t>;
constexpr std::size_t lanes = hn::MaxLanes(ByteTag());
constexpr Rank row_lines = lanes == 1 ? RowShape::most_lines : lanes;

// Writes the rows from `row` up to `end`, using this thread's stencil. `state` is the first state
// of the first row. The line length is a template argument, so that the loop over a row unrolls
// fully and much of the stencil stays in registers.
template <std::size_t LineBytes>
char* fill_rows(const RowShape& shape, Rank row, Rank end, char* text, State state) {
  const Stencil& stencil = Stencil::of_thread();
  auto* out = reinterpret_cast<std::uint8_t*>(text);
#if HWY_TARGET == HWY_SCALAR  // one lane, which cannot hold a palette
  Palette palette = shape.low_half(state);
  for (const Palette* step = &shape.high_half(state); row != end; step = &shape.step_to(++row)) {
    for (std::size_t i = 0; i < palette.size(); ++i) palette[i] ^= (*step)[i];
    const std::uint8_t* const indices = stencil.indices_for(out);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < row_lines * LineBytes; ++i) *out++ = palette[indices[i]];
  }
#else
  constexpr std::size_t spare_registers = 13;  // loading more would slow down short calls
  constexpr std::size_t held = std::min(LineBytes, spare_registers);
  const ByteTag d;
  hn::Vec<ByteTag> in_registers[held];
#pragma GCC unroll 16
  for (std::size_t v = 0; v < held; ++v) {
    in_registers[v] = hn::Load(d, stencil.indices_for(out) + v * lanes);
  }
  auto palette = hn::Xor(hn::LoadDup128(d, shape.low_half(state).data()),
                         hn::LoadDup128(d, shape.high_half(state).data()));
  do {
    const std::uint8_t* const in_memory = stencil.indices_for(out);
#pragma GCC unroll 33
    for (std::size_t v = 0; v < LineBytes; ++v) {
      const auto indices = v < held ? in_registers[v] : hn::Load(d, in_memory + v * lanes);
      hn::StoreU(hn::TableLookupBytes(palette, indices), d, out + v * lanes);
    }
    out += row_lines * LineBytes;
    palette = hn::Xor(palette, hn::LoadDup128(d, shape.step_to(++row).data()));
  } while (row != end);
#endif
  return reinterpret_cast<char*>(out);
}

using FillRows = decltype(&fill_rows<2>);

template <std::size_t... Index>
FillRows fill_rows_for(int n, std::index_sequence<Index...> /*widths*/) {
  static constexpr FillRows by_width[] = {fill_rows<Index + 2>...};
  return by_width[n - 1];
}

class FusedEncoder {
 public:
  FusedEncoder(Spelling spelling, State start)
      : shape_(spelling, row_lines),
        fill_rows_(fill_rows_for(spelling.n, std::make_index_sequence<max_bits>())),
        line_bytes_(spelling.line_bytes()),
        start_(start),
        mask_(state_mask(spelling.n)) {}

  // A call that fills the L1 cache takes only about 250 cycles, so overhead matters. The usual call
  // asks for whole rows that the current stencil covers, and goes straight to fill_rows.
  char* operator()(Ranks ranks, char* out) const {
    const State state = state_at(ranks.first);
    const Rank row = ranks.first / row_lines % RowShape::rows_a_stencil;
    const Rank end = row + ranks.size() / row_lines;
    const bool whole_rows = (ranks.first | ranks.end) % row_lines == 0 && end != row;
    if (whole_rows && end <= RowShape::rows_a_stencil && Stencil::of_thread().fits(shape_, state))
        [[likely]] {
      return fill_rows_(shape_, row, end, out, state);
    }
    return in_pieces(ranks, out);
  }

 private:
  State state_at(Rank rank) const { return start_ ^ encode(static_cast<State>(rank) & mask_); }

  // The general case. It splits the range into pieces, each of which is either whole rows that
  // share a stencil, or part of one row.
  HWY_NOINLINE char* in_pieces(Ranks ranks, char* out) const {
    Stencil& stencil = Stencil::of_thread();
    while (ranks.size() != 0) {
      const Rank skipped = ranks.first % row_lines;
      const State state = state_at(ranks.first - skipped);
      const Rank row = ranks.first / row_lines % RowShape::rows_a_stencil;
      if (!stencil.fits(shape_, state)) stencil.cut(shape_, state);
      if (skipped == 0 && ranks.size() >= row_lines) {
        const Rank rows = std::min(ranks.size() / row_lines, RowShape::rows_a_stencil - row);
        out = fill_rows_(shape_, row, row + rows, out, state);
        ranks.first += rows * row_lines;
      } else {
        std::array<char, (max_bits + 1) * row_lines> text;
        fill_rows_(shape_, row, row + 1, text.data(), state);
        const Rank lines = std::min(ranks.size(), row_lines - skipped);
        out = std::copy_n(&text[skipped * line_bytes_], lines * line_bytes_, out);
        ranks.first += lines;
      }
    }
    return out;
  }

  RowShape shape_;
  FillRows fill_rows_;
  std::size_t line_bytes_;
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
    .summary = "makes the text with SIMD shuffles, without computing any state",
    .from_ranks = [](Spelling spelling,
                     State start) { return HWY_DYNAMIC_DISPATCH(make_fused)(spelling, start); },
    .uses_simd = true,
};

}  // namespace gray
#endif
