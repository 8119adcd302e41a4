// fused: text straight from ranks, at one shuffle for each vector stored and no work for each state.
//
// With V bytes a vector, V lines fill a whole number of vectors: call them a row. Since
// gray(a ^ b) = gray(a) ^ gray(b), all aligned rows have one shape, and differ only in the letters
// that their first state gives to each column. A stencil holds the shape, as indices into a palette
// of those letters, so a row is the stencil looked up in the palette, and the next palette is one
// XOR away. Stores go in order of address, which is what caches beyond the first need.
// The palettes take 2 KiB, and the stencil 8 KiB for each thread.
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

// Writes the rows from `row` up to `end` of one stencil; the first of them starts at `state`.
// The width is a constant so that a row is straight code, with most of its stencil in registers.
template <std::size_t LineBytes>
HWY_INLINE void fill_rows(const RowShape& shape, State state, Rank row, Rank end,
                          std::uint8_t* out) {
  const Stencil& stencil = Stencil::of(shape, state);
#if HWY_TARGET == HWY_SCALAR  // one lane, which cannot hold a palette
  Palette palette = shape.low_half(state);
  for (const Palette* step = &shape.high_half(state); row != end; step = &shape.step_to(++row)) {
    for (std::size_t i = 0; i < palette.size(); ++i) palette[i] ^= (*step)[i];
    const std::uint8_t* const indices = stencil.indices_for(out);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < row_lines * LineBytes; ++i) *out++ = palette[indices[i]];
  }
#else
  constexpr std::size_t spare_registers = lanes == 64 || HWY_ARCH_ARM_A64 ? 29 : 13;
  constexpr std::size_t held = std::min(LineBytes, spare_registers);
  const ByteTag d;
  hn::Vec<ByteTag> in_registers[held];
#pragma GCC unroll 32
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
}

class FusedEncoder {
 public:
  FusedEncoder(Spelling spelling, State start)
      : shape_(spelling, row_lines),
        whole_rows_(for_width(spelling.n, std::make_index_sequence<max_bits>())),
        line_bytes_(spelling.line_bytes()),
        start_(start) {}

  char* operator()(Ranks ranks, char* out) const {
    if ((ranks.first | ranks.end) % row_lines != 0) return with_ragged_ends(ranks, out);
    return whole_rows_(*this, ranks, out);
  }

 private:
  using WholeRows = char* (*)(const FusedEncoder& self, Ranks ranks, char* out);

  template <int N>
  static char* whole_rows(const FusedEncoder& self, Ranks ranks, char* out) {
    while (ranks.first != ranks.end) {
      const State state = self.start_ ^ encode(static_cast<State>(ranks.first) & state_mask(N));
      const Rank row = ranks.first / row_lines % RowShape::rows_a_stencil;
      const Rank rows = std::min(ranks.size() / row_lines, RowShape::rows_a_stencil - row);
      fill_rows<N + 1>(self.shape_, state, row, row + rows, reinterpret_cast<std::uint8_t*>(out));
      ranks.first += rows * row_lines;
      out += rows * row_lines * (N + 1);
    }
    return out;
  }

  template <std::size_t... Less>
  static WholeRows for_width(int n, std::index_sequence<Less...> /*widths*/) {
    static constexpr WholeRows by_width[] = {whole_rows<Less + 1>...};
    return by_width[n - 1];
  }

  HWY_NOINLINE char* with_ragged_ends(Ranks ranks, char* out) const {
    const Rank first = std::min(ranks.end, (ranks.first + row_lines - 1) / row_lines * row_lines);
    const Rank end = std::max(first, ranks.end / row_lines * row_lines);
    if (ranks.first != first) out = part_of_row({ranks.first, first}, out);
    out = whole_rows_(*this, {first, end}, out);
    return end == ranks.end ? out : part_of_row({end, ranks.end}, out);
  }

  char* part_of_row(Ranks ranks, char* out) const {
    std::array<char, (max_bits + 1) * row_lines> row;
    const Rank first = ranks.first / row_lines * row_lines;
    whole_rows_(*this, {first, first + row_lines}, row.data());
    return std::copy_n(&row[(ranks.first - first) * line_bytes_], ranks.size() * line_bytes_, out);
  }

  RowShape shape_;
  WholeRows whole_rows_;
  std::size_t line_bytes_;
  State start_;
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
    .summary = "text straight from ranks: one stencil, filled in by shuffles",
    .from_ranks = [](Spelling spelling,
                     State start) { return HWY_DYNAMIC_DISPATCH(make_fused)(spelling, start); },
    .uses_simd = true,
};

}  // namespace gray
#endif
