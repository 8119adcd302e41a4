// Reads one state's letters eight at a time in ordinary registers. It shares nothing with the SIMD
// encoders, so that a mistake in them cannot cancel out.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "gray/spelling.hpp"

namespace gray {

class LetterParser {
 public:
  static constexpr std::size_t reach = 32;  ///< Bytes that parse() reads, whatever n is.

  /// `zero` is 'O', 'o' or '0'.
  LetterParser(Spelling spelling, char zero)
      : n_(spelling.n),
        msb_first_(spelling.order == Order::msb),
        zeros_(each_byte * static_cast<unsigned char>(zero)),
        toggle_(zero == '0' ? '0' ^ '1' : 'O' ^ 'X') {
    std::memset(used_.data(), 0xFF, n_);
  }

  /// Returns the end of the letters, or null if they are not n letters of the alphabet.
  const char* parse(const char* text, State& state) const {
    static_assert(std::endian::native == std::endian::little);
    // The multiplication gathers the low bit of each byte into the top byte.
    const std::uint64_t gather = msb_first_ ? 0x8040201008040201 : 0x0102040810204080;
    std::uint64_t stray = 0;
    State bits = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      std::uint64_t word = 0;
      std::memcpy(&word, text + 8 * i, 8);
      word = (word ^ zeros_) & used_[i];  // each byte is now 0 or the toggle, which is odd
      const std::uint64_t ones = word & each_byte;
      stray |= word ^ (ones * toggle_);
      bits |= static_cast<State>(ones * gather >> 56) << (msb_first_ ? 24 - 8 * i : 8 * i);
    }
    state = msb_first_ ? bits >> (max_bits - n_) : bits;
    return stray == 0 ? text + n_ : nullptr;
  }

 private:
  static constexpr std::uint64_t each_byte = 0x0101010101010101;

  int n_;
  bool msb_first_;
  std::uint64_t zeros_;
  std::uint64_t toggle_;
  std::array<std::uint64_t, 4> used_{};
};

}  // namespace gray
