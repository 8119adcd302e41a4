// The orders that race against those of gray/loop.hpp. gray/loop/driver.hpp says what an order is.
//
// For equal terms, each order whose steps can overlap is unrolled to 16 states, like for_each_flip.
#pragma once

#include "gray/loop.hpp"

namespace gray::rivals {

using detail::bits_of;
using detail::lowest_state;

/// For an order that follows the reflected code: goes to the piece's first state, and visits it.
template <class Callbacks>
GRAY_INLINE inline bool visit_first(Ranks piece, const Callbacks& callbacks) {
  callbacks.start_at(encode(piece.first), piece.size() - 1);
  return callbacks.visit();
}

// The formula gives each state, and the flip is where it differs from the last.
inline constexpr auto by_formula = [](auto /*isa*/, Ranks piece, const auto& step) GRAY_INLINE {
  if (!visit_first(piece, step)) return false;
  Rank last = encode(piece.first);
#pragma GCC unroll 16
  for (Rank rank = piece.first + 1; rank < piece.end; ++rank) {
    const Rank state = encode(rank);
    if (!step(std::countr_zero(state ^ last), state > last)) return false;
    last = state;
  }
  return true;
};

// The rank's lowest set bit is the one that flips, and the next bit up says which way.
inline constexpr auto by_ruler = [](auto /*isa*/, Ranks piece, const auto& step) GRAY_INLINE {
  if (!visit_first(piece, step)) return false;
#pragma GCC unroll 16
  for (Rank rank = piece.first + 1; rank < piece.end; ++rank) {
    const int bit = std::countr_zero(rank);
    if (!step(bit, (rank >> bit & 2) == 0)) return false;
  }
  return true;
};

// Focus pointers, as in walks/loopless.cpp, and like it aware that every other flip is of bit 0.
inline constexpr auto by_focus = [](auto /*isa*/, Ranks piece, const auto& step) GRAY_INLINE {
  if (!visit_first(piece, step)) return false;
  const auto bits = static_cast<std::size_t>(bits_of(piece));
  if (bits == 0) return true;
  Rank state = encode(piece.first);
  std::array<std::size_t, max_bits + 1> focus{};  // a piece has at most 30 bits
  std::iota(focus.begin(), focus.end(), 0);
  const auto move = [&](std::size_t bit) GRAY_INLINE {
    focus[0] = 0;
    focus[bit] = focus[bit + 1];
    focus[bit + 1] = bit + 1;
    state ^= Rank{1} << bit;
    return step(static_cast<int>(bit), (state >> bit & 1) != 0);
  };
  while (move(0)) {
    if (focus[0] == bits) return true;
    if (!move(focus[0])) break;
  }
  return false;
};

// A half, the top bit, and the half's mirror image. The last levels recurse at compile time.
template <class Target, class Step>
bool reflect(int bits, bool mirrored, const Step& step) {
  constexpr int unrolled = detail::unrolled_alone;
  const auto flip_low = [&step, mirrored]()
                            GRAY_INLINE { return detail::flip_low<unrolled>(step, mirrored); };
  const auto flip_top = [&step, bits, mirrored]() GRAY_INLINE { return step(bits - 1, !mirrored); };
  if (bits == unrolled) return Target::run(flip_low);
  if (bits == 0) return true;
  return reflect<Target>(bits - 1, false, step) && Target::run(flip_top) &&
         reflect<Target>(bits - 1, true, step);
}

inline constexpr auto by_reflection = [](auto isa, Ranks piece, const auto& step) GRAY_INLINE {
  const bool mirrored = (piece.first & piece.size()) != 0;
  return visit_first(piece, step) && reflect<decltype(isa)>(bits_of(piece), mirrored, step);
};

// No walk: each state is made from nothing.
inline constexpr auto from_scratch = [](auto /*isa*/, Ranks piece, const auto& loop) GRAY_INLINE {
  for (Rank low = 0; low < piece.size(); ++low) {
    loop.start(lowest_state(piece) | low);
    if (!loop.visit()) return false;
  }
  return true;
};

// Counts the low bits from all clear to all set, as straight-line code.
template <int Bits, class Callbacks>
GRAY_INLINE inline bool count_low(const Callbacks& loop) {
  if constexpr (Bits == 0) {
    return loop.visit();
  } else {
    if (!count_low<Bits - 1>(loop)) return false;
#pragma GCC unroll 4
    for (int bit = 0; bit < Bits - 1; ++bit) loop.flip(bit, false);
    loop.flip(Bits - 1, true);
    return count_low<Bits - 1>(loop);
  }
}

// Counting takes two flips a state on average. It is unrolled as far as the walk that it rivals.
template <int Unrolled, class Callbacks>
GRAY_INLINE inline bool count_up(int bits, const Callbacks& loop) {
  if constexpr (Unrolled != 0) {
    if (bits < Unrolled) return count_up<0>(bits, loop);
  }
  for (Rank run = 1; count_low<Unrolled>(loop); ++run) {
    if (run == state_count(bits - Unrolled)) return true;
    const int carry = Unrolled + std::countr_zero(run);
#pragma GCC unroll 4
    for (int bit = 0; bit < Unrolled; ++bit) loop.flip(bit, false);
    for (int bit = Unrolled; bit < carry; ++bit) loop.flip(bit, false);
    loop.flip(carry, true);
  }
  return false;
}

inline constexpr auto by_counting = [](auto /*isa*/, Ranks piece, const auto& loop) GRAY_INLINE {
  loop.start(lowest_state(piece));
  return count_up<detail::unrolled_alone>(bits_of(piece), loop);
};

inline constexpr auto by_counting_in_lanes = [](auto /*isa*/, Ranks piece,
                                                const auto& loop) GRAY_INLINE {
  const int bits = detail::start_lanes(piece, loop);
  return count_up<detail::unrolled_in_lanes>(bits, loop);
};

}  // namespace gray::rivals
