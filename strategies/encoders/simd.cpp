// simd: four lines at a time. Broadcast their states, shuffle each byte to the columns that show
// it, test one bit a column, and store letters and newlines together.
#include <cstring>

#include "encoders/overhang.hpp"
#include "gray/encoder.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoders/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using ByteTag = hn::ScalableTag<std::uint8_t>;
using Bytes = hn::Vec<ByteTag>;

class SimdEncoder {
 public:
  explicit SimdEncoder(Spelling spelling) : spelling_(spelling) {
    blank_.fill('\n');
    for (std::size_t line = 0; line < group; ++line) {
      for (int column = 0; column < spelling.n; ++column) {
        const std::size_t at = line * spelling.line_bytes() + column;
        const int bit = spelling.bit_in_column(column);
        byte_[at] = line * sizeof(State) + bit / 8;
        bit_[at] = 1U << bit % 8;
        blank_[at] = spelling.zero();
      }
    }
    for (State bits = 0; bits < endings_.size(); ++bits) {
      const std::string ending = spell(bits, {3, spelling.format, spelling.order}) + '\n';
      ending.copy(endings_[bits].data(), ending_bytes);
    }
  }

  char* operator()(std::span<const State> states, char* out) const {
    const std::size_t rest = states.size() % group;
    out = whole_groups(states.first(states.size() - rest), out);
    if (rest == 0) return out;
    std::array<State, group> padded{};
    std::copy_n(states.last(rest).begin(), rest, padded.begin());
    std::array<char, most_group_bytes> text;
    whole_groups(padded, text.data());
    return std::copy_n(text.data(), rest * spelling_.line_bytes(), out);
  }

 private:
  static constexpr std::size_t lanes = hn::MaxLanes(ByteTag());
  static_assert(lanes <= max_overhang);
  static constexpr std::size_t group = 4;  // one shuffle reaches 16 bytes, or four states
  static constexpr std::size_t ending_bytes = 4;
  static constexpr std::size_t most_group_bytes = group * (max_bits + 1);

  char* whole_groups(std::span<const State> states, char* out) const {
    return without_overhang<group>(
        states, spelling_.line_bytes(), out,
        [this](auto some, char* to) { groups<1>(some, reinterpret_cast<std::uint8_t*>(to)); });
  }

  std::uint8_t toggle() const { return spelling_.zero() ^ spelling_.one(); }

#if HWY_TARGET == HWY_SCALAR  // one lane, which cannot hold a state
  template <std::size_t>
  void groups(std::span<const State> states, std::uint8_t* out) const {
    const std::size_t line_bytes = spelling_.line_bytes();
    const std::uint8_t toggled = toggle();
    for (const State state : states) {
      for (std::size_t at = 0; at < line_bytes; ++at) {
        *out++ = blank_[at] ^ ((state >> 8 * byte_[at] & bit_[at]) != 0 ? toggled : 0);
      }
    }
  }
#else
  static HWY_INLINE Bytes letters(Bytes picked, Bytes bit, Bytes blank, Bytes toggle) {
#if HWY_TARGET <= HWY_AVX3  // one instruction tests, and a newline's empty mask tests false
    return hn::IfThenElse(hn::TestBit(picked, bit), hn::Xor(blank, toggle), blank);
#else
    const auto clear = hn::Eq(hn::And(picked, bit), hn::Zero(ByteTag()));
    return hn::Xor(blank, hn::IfThenZeroElse(clear, toggle));
#endif
  }

  // Encodes groups of four states. The template recurses until `Vectors` is the fewest vectors that
  // cover a group's text, so that the tables can stay in registers. When n is 8, 16, 24 or 32, the
  // text can be just four bytes longer than a whole number of vectors. Those bytes are copied from
  // endings_, which saves a vector.
  template <std::size_t Vectors>
  void groups(std::span<const State> states, std::uint8_t* out) const {
    const std::size_t group_bytes = group * spelling_.line_bytes();
    if constexpr (Vectors * lanes < group * max_bits) {
      if (Vectors * lanes + ending_bytes < group_bytes) return groups<Vectors + 1>(states, out);
    }
    const bool has_ending = Vectors * lanes < group_bytes;
    const int ending_shift = spelling_.order == Order::msb ? 0 : spelling_.n - 3;
    const ByteTag d;
    const Bytes toggles = hn::Set(d, toggle());
    Bytes byte[Vectors];
    Bytes bit[Vectors];
    Bytes blank[Vectors];
#pragma GCC unroll 8  // or GCC copies the tables by way of the stack
    for (std::size_t v = 0; v < Vectors; ++v) {
      byte[v] = hn::LoadU(d, &byte_[v * lanes]);
      bit[v] = hn::LoadU(d, &bit_[v * lanes]);
      blank[v] = hn::LoadU(d, &blank_[v * lanes]);
    }
    for (std::size_t i = 0; i < states.size(); i += group, out += group_bytes) {
      const auto four =
          hn::BitCast(d, hn::LoadDup128(hn::Repartition<State, ByteTag>(), &states[i]));
      for (std::size_t v = 0; v < Vectors; ++v) {
        const Bytes picked = hn::TableLookupBytes(four, byte[v]);
        hn::StoreU(letters(picked, bit[v], blank[v], toggles), d, out + v * lanes);
      }
      if (has_ending) {
        const State bits = states[i + group - 1] >> ending_shift & 7;
        std::memcpy(out + Vectors * lanes, endings_[bits].data(), ending_bytes);
      }
    }
  }
#endif

  // These have an entry for each byte of a group's text. byte_ says which byte of the four states
  // holds its bit, bit_ is the mask of that bit, and blank_ is the character to print if it is
  // clear.
  using Table = std::array<std::uint8_t, most_group_bytes>;
  Table byte_{};
  Table bit_{};
  Table blank_{};
  std::array<std::array<char, ending_bytes>, 8> endings_{};  // three letters and a newline
  Spelling spelling_;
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
    .summary = "turns four states at a time into letters, with SIMD",
    .from_states = [](Spelling spelling) { return HWY_DYNAMIC_DISPATCH(make_simd)(spelling); },
    .uses_simd = true,
};

}  // namespace gray
#endif
