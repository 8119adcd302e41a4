#include "encoders/stencil.hpp"

#include <algorithm>
#include <bit>

#include "gray/core.hpp"

namespace gray {
namespace {

// Places in the palette. Where a bit flips within a run, XOR with 1 gives its other letter.
constexpr std::uint8_t fixed_zero = 0;
constexpr std::uint8_t lowest_open = 2;  // the only open bit that flips within a run
constexpr std::uint8_t newline = 15;

constexpr std::uint8_t place_of_open(int bit) {
  return bit == first_open_bit ? lowest_open : lowest_open + 1 + bit - first_open_bit;
}

static_assert(run_lines == 2U << first_open_bit);
static_assert(place_of_open(first_open_bit + open_bits - 1) == newline - 1);

}  // namespace

Palette palette_for(Spelling spelling, State state) {
  const auto letter = [spelling](State bit) { return bit != 0 ? spelling.one() : spelling.zero(); };
  Palette palette{};
  palette[fixed_zero] = letter(0);
  palette[fixed_zero ^ 1] = letter(1);
  palette[lowest_open ^ 1] = letter(~state >> first_open_bit & 1);
  for (int bit = first_open_bit; bit < first_open_bit + open_bits; ++bit) {
    palette[place_of_open(bit)] = letter(state >> bit & 1);
  }
  palette[newline] = '\n';
  return palette;
}

void Stencil::cut(Spelling spelling, State state) {
  const int n = spelling.n;
  const std::size_t line_bytes = spelling.line_bytes();
  std::uint8_t* const text = indices_.data();
  for (int column = 0; column < n; ++column) {
    const int bit = spelling.bit_in_column(column);
    text[column] = (open_mask >> bit & 1) ? place_of_open(bit) : fixed_zero ^ (state >> bit & 1);
  }
  text[n] = newline;

  // The second half of 2k lines is the first, but for the bits of gray(k).
  for (State lines = 1; lines < run_lines; lines *= 2) {
    const std::size_t half = lines * line_bytes;
    std::copy_n(text, half, text + half);
    for (State rest = encode(lines & state_mask(n)); rest != 0; rest &= rest - 1) {
      const int column = spelling.bit_in_column(std::countr_zero(rest));  // its own inverse
      for (std::size_t at = half + column; at < 2 * half; at += line_bytes) text[at] ^= 1;
    }
  }
  std::copy_n(text, run_lines * line_bytes, text + second_copy);
  key_ = key_of(spelling, state);
}

}  // namespace gray
