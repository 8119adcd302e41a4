// The flips of the reflected walk are the ruler sequence, whatever its start. That repeats every
// 1024 ranks, but for the line at each multiple of 1024, so nearly all of it is copied.
#include "encoders/flips.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace gray {
namespace {

constexpr char* flip_line(int bit, char* out) {
  if (bit >= 10) *out++ = static_cast<char>('0' + bit / 10);
  *out++ = static_cast<char>('0' + (bit < 10 ? bit : bit % 10));
  *out++ = '\n';
  return out;
}

constexpr Rank longest_period = 1024;  // within which every flip has one digit

// The line of rank r is at 2r.
constexpr auto ruler_text = [] {
  std::array<char, 2 * longest_period> text{};
  for (Rank rank = 1; rank < longest_period; ++rank) {
    flip_line(std::countr_zero(rank), &text[2 * rank]);
  }
  return text;
}();

char* flips_at(int n, Ranks ranks, char* out) {
  const Rank period = std::min(longest_period, state_count(n));
  for (Rank rank = std::max<Rank>(ranks.first, 1); rank < ranks.end;) {
    const Rank phase = rank & (period - 1);
    if (phase == 0) {
      out = flip_line(std::min(std::countr_zero(rank), n - 1), out);
      ++rank;
    } else {
      const Rank lines = std::min(period - phase, ranks.end - rank);
      out = std::copy_n(&ruler_text[2 * phase], 2 * lines, out);
      rank += lines;
    }
  }
  return out;
}

}  // namespace

char* encode_flips(State previous, std::span<const State> states, char* out) {
  for (const State state : states) {
    out = flip_line(std::countr_zero(state ^ previous), out);
    previous = state;
  }
  return out;
}

const Encoder fused_flips{
    .name = "fused",
    .summary = "copies of one period of the ruler sequence",
    .from_ranks = [](Spelling spelling, State /*start*/) -> RankEncoder {
      return std::bind_front(flips_at, spelling.n);
    },
    .format = Format::flips,
};

}  // namespace gray
