// simd: a line at a time. Broadcast the state, shuffle each byte to the columns that show it, test
// one bit a column, and store letters and newline together.
#include "encoders/columns.hpp"
#include "encoders/overhang.hpp"
#include "gray/encoder.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoders/simd.cpp"
#include <hwy/foreach_target.h>

#include "encoders/columns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {
namespace {

class SimdEncoder {
 public:
  explicit SimdEncoder(Spelling spelling) : spelling_(spelling) {
    for (std::size_t i = 0; i < max_overhang; ++i) {
      const Column column = column_at(spelling, i);
      byte_[i] = column.byte;
      bit_[i] = column.bit;
      blank_[i] = column.blank;
    }
  }

  char* operator()(std::span<const State> states, char* out) const {
    return without_overhang(states, spelling_.line_bytes(), out,
                            [this](auto some, char* to) { lines<1>(some, to); });
  }

 private:
  static constexpr std::size_t lanes = hn::MaxLanes(ByteTag());
  static_assert(lanes <= max_overhang);

  // Recurses to the fewest vectors that cover the letters, so that the tables stay in registers.
  template <std::size_t Vectors>
  void lines(std::span<const State> states, char* text) const {
    const std::size_t line_bytes = spelling_.line_bytes();
    if constexpr (Vectors * lanes < max_bits) {
      if (Vectors * lanes < line_bytes - 1)
        return lines<Vectors + (lanes == 1 ? 8 : 1)>(states, text);
    }
    const ByteTag d;
    const Bytes toggle = hn::Set(d, letter_toggle(spelling_));
    Bytes byte[Vectors];
    Bytes bit[Vectors];
    Bytes blank[Vectors];
    for (std::size_t v = 0; v < Vectors; ++v) {
      byte[v] = hn::LoadU(d, &byte_[v * lanes]);
      bit[v] = hn::LoadU(d, &bit_[v * lanes]);
      blank[v] = hn::LoadU(d, &blank_[v * lanes]);
    }
    auto* out = reinterpret_cast<std::uint8_t*>(text);
#pragma GCC unroll 4
    for (const State state : states) {
      for (std::size_t v = 0; v < Vectors; ++v) {
        hn::StoreU(hn::Xor(blank[v], toggles(state, byte[v], bit[v], toggle)), d, out + v * lanes);
      }
      if (Vectors * lanes < line_bytes) out[Vectors * lanes] = '\n';  // not worth a vector
      out += line_bytes;
    }
  }

  Spelling spelling_;
  std::array<std::uint8_t, max_overhang> byte_{};
  std::array<std::uint8_t, max_overhang> bit_{};
  std::array<std::uint8_t, max_overhang> blank_{};
};

StateEncoder make_simd(Spelling spelling) { return SimdEncoder(spelling); }

}  // namespace
}  // namespace gray::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gray {

HWY_EXPORT(make_simd);

extern const Encoder simd_encoder{
    .name = "simd",
    .summary = "shuffle and compare, a line at a time, with Highway",
    .from_states = [](Spelling spelling) { return HWY_DYNAMIC_DISPATCH(make_simd)(spelling); },
    .uses_simd = true,
};

}  // namespace gray
#endif
