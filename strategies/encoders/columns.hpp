// What the SIMD encoders need to know about each byte of text: which bit of the state it shows.
#pragma once

#include <cstdint>

#include "gray/spelling.hpp"

namespace gray {

struct Column {
  std::uint8_t byte;   ///< The byte of the state that holds the bit.
  std::uint8_t bit;    ///< The bit within that byte, as a mask; 0 for the newline.
  std::uint8_t blank;  ///< The character where the bit is clear.
};

/// The column at `offset` bytes into a run of lines.
constexpr Column column_at(Spelling spelling, std::size_t offset) {
  const auto column = static_cast<int>(offset % spelling.line_bytes());
  if (column == spelling.n) return {0, 0, '\n'};
  const auto bit = static_cast<unsigned>(spelling.bit_in_column(column));
  return {static_cast<std::uint8_t>(bit / 8), static_cast<std::uint8_t>(1U << bit % 8),
          static_cast<std::uint8_t>(spelling.zero())};
}

/// XOR with this turns either letter into the other.
constexpr std::uint8_t letter_toggle(Spelling spelling) {
  return static_cast<std::uint8_t>(spelling.zero() ^ spelling.one());
}

}  // namespace gray
