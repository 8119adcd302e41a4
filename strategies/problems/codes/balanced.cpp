// Balanced cycles, two bits at a time, by Theorem D in section 7.2.1.1 of Knuth's TAOCP.
//
// Cut a cycle into an odd number of stretches, by taking out single flips, the last among them.
// Walk each stretch there, back and there again, in three of the four settings of two new bits;
// then return along the whole in the fourth. A flip in a stretch is now made four times, one at a
// cut twice, and the last not at all. So the choice of cuts sets every bit's count.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "gray/codes.hpp"
#include "gray/error.hpp"
#include "gray/memory.hpp"

namespace gray {
namespace {

using Flips = std::vector<std::uint8_t>;

// How many flips of each of the n bits to cut at, besides the last flip, which is of bit 0.
std::vector<Rank> cuts_for(const Flips& flips, int n) {
  // Counts are even: `low`, or for `highs` of the bits two more. The two new bits get the same.
  const int bits = n + 2;
  const Rank low = state_count(bits) / bits / 2 * 2;
  auto highs = static_cast<int>((state_count(bits) - low * bits) / 2);
  if (highs > n) highs -= 2;

  std::vector<Rank> counts(n);
  for (const std::uint8_t bit : flips) ++counts[bit];
  std::vector<Rank> cuts(n);
  for (int bit = 0; bit < n; ++bit) {
    const Rank wanted = bit < highs ? low + 2 : low;
    cuts[bit] = (4 * counts[bit] - wanted - (bit == 0 ? 4 : 0)) / 2;
  }
  return cuts;
}

Flips with_two_more_bits(Flips flips, int n) {
  // Bit 0 has flips to spare, so one of them goes last.
  std::rotate(flips.begin(), std::ranges::find(flips, 0) + 1, flips.end());
  std::vector<Rank> cuts = cuts_for(flips, n);
  flips.pop_back();

  Flips longer;
  longer.reserve(state_count(n + 2));
  const auto bit_n = static_cast<std::uint8_t>(n);
  const auto top_bit = static_cast<std::uint8_t>(n + 1);
  std::uint8_t first_turn = top_bit;
  std::uint8_t second_turn = bit_n;
  const auto walk_thrice = [&](std::span<const std::uint8_t> stretch) {
    longer.insert(longer.end(), stretch.begin(), stretch.end());
    longer.push_back(first_turn);
    longer.insert(longer.end(), stretch.rbegin(), stretch.rend());
    longer.push_back(second_turn);
    longer.insert(longer.end(), stretch.begin(), stretch.end());
    std::swap(first_turn, second_turn);
  };

  auto begin = flips.begin();
  for (auto flip = begin; flip != flips.end(); ++flip) {
    if (cuts[*flip] == 0) continue;
    --cuts[*flip];
    walk_thrice({begin, flip});
    longer.push_back(*flip);
    begin = flip + 1;
  }
  walk_thrice({begin, flips.end()});
  longer.push_back(top_bit);
  longer.insert(longer.end(), flips.rbegin(), flips.rend());
  longer.push_back(bit_n);
  return longer;
}

}  // namespace

Flips balanced_flips(int n) {
  if (n < 1 || n > max_balanced_bits) {
    throw Error(fmt::format("a balanced code has from 1 to {} bits, not {}", max_balanced_bits, n));
  }
  require_memory(state_count(n) + state_count(n) / 4, "a balanced code");
  Flips flips = n % 2 == 1 ? Flips{0, 0} : Flips{0, 1, 0, 1};
  for (int bits = 2 - n % 2; bits < n; bits += 2) {
    flips = with_two_more_bits(std::move(flips), bits);
  }
  return flips;
}

}  // namespace gray
