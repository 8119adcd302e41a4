// The checker's hot loop.
#pragma once

#include <span>

#include "gray/state.hpp"

namespace gray {

/// The n bits of a state in reverse.
constexpr State mirror(State state, int n) {
  state = __builtin_bswap32(state);
  state = (state & 0x0F0F0F0F) << 4 | (state >> 4 & 0x0F0F0F0F);
  state = (state & 0x33333333) << 2 | (state >> 2 & 0x33333333);
  state = (state & 0x55555555) << 1 | (state >> 1 & 0x55555555);
  return state >> (max_bits - n);
}

/// One bit for each n-bit state: the bit of its number or, if `mirrored`, of its mirror image.
struct Bitmap {
  std::uint64_t* words;
  int n;
  bool mirrored;
};

/// Marks states while each is unmarked, has n bits, and is one flip from the one before, and says
/// how many. `previous` is marked already.
std::size_t mark_good_steps(Bitmap seen, State previous, std::span<const State> states);

}  // namespace gray
