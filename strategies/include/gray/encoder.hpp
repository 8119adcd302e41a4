// An encoder turns states, or ranks, into lines of letters: the formats ox and bits.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "gray/spelling.hpp"

namespace gray {

// Both kinds write one line a state at `out`, touch no byte past the last line, and return its
// end. They may be called from several threads at once.
using StateEncoder = std::function<char*(std::span<const State> states, char* out)>;
/// Ranks wrap round at 2^n, as the cycle does.
using RankEncoder = std::function<char*(Ranks ranks, char* out)>;

/// A RankEncoder is at its fastest on ranks that start and end on multiples of this.
inline constexpr Rank run_lines = 256;

/// Sets one of `from_states` and `from_ranks`.
struct Encoder {
  std::string_view name;
  std::string_view summary;
  StateEncoder (*from_states)(Spelling spelling) = nullptr;
  RankEncoder (*from_ranks)(Spelling spelling, State start) = nullptr;
  bool uses_simd = false;
};

std::span<const Encoder> encoders();

}  // namespace gray
