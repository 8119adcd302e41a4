// Wide stores run past the end of a line. The next line covers that up, but the last has no next.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "gray/state.hpp"

namespace gray {

inline constexpr std::size_t max_overhang = 64;

/// Runs `kernel(states, out)`, which may spoil up to max_overhang bytes past its last line, so
/// that nothing past the last line is touched: the final few lines go by way of a spare buffer.
/// The kernel is given a multiple of `Group` states.
template <std::size_t Group = 1, class Kernel>
char* without_overhang(std::span<const State> states, std::size_t line_bytes, char* out,
                       Kernel kernel) {
  const std::size_t covering = (max_overhang + line_bytes - 1) / line_bytes;
  const std::size_t early = (states.size() - std::min(states.size(), covering)) / Group * Group;
  const std::size_t late = states.size() - early;
  const std::size_t padded = (late + Group - 1) / Group * Group;
  std::array<State, max_overhang / 2 + 2 * Group> last{};
  std::copy_n(states.begin() + early, late, last.begin());
  std::array<char, 2 * max_overhang + 2 * Group*(max_bits + 1)> spare;
  kernel(std::span<const State>(last).first(padded), spare.data());
  kernel(states.first(early), out);
  return std::copy_n(spare.data(), late * line_bytes, out + early * line_bytes);
}

}  // namespace gray
