// The size of a stretch of output without making it, so that threads can write at offsets and the
// free space can be checked first.
#include <algorithm>

#include "gray/core.hpp"
#include "gray/spelling.hpp"

namespace gray {
namespace {

// An aligned run of 2^k ranks holds an aligned run of 2^k states, in some order.
std::uint64_t dec_run_size(State member, Rank run) {
  const std::uint64_t low = member & ~(run - 1);
  std::uint64_t bytes = 2 * run;  // a digit and a newline each
  for (std::uint64_t power = 10; power < low + run; power *= 10) {
    bytes += low + run - std::max(low, power);
  }
  return bytes;
}

std::uint64_t dec_size_before(int n, State start, Rank end) {
  const Rank once_round = std::min(end, state_count(n));
  std::uint64_t bytes = end > once_round ? dec_run_size(start, 1) : 0;
  Rank rank = 0;
  for (Rank run = state_count(n); run != 0; run /= 2) {
    if ((once_round & run) == 0) continue;
    bytes += dec_run_size(start ^ encode(static_cast<State>(rank)), run);
    rank += run;
  }
  return bytes;
}

// Rank 0 has no line. Every 1024th flip is of bit 10 or above, but the closing one is of bit n-1.
std::uint64_t flips_size_before(int n, Rank end) {
  const Rank lines = std::max<Rank>(end, 1) - 1;
  return 2 * lines + (n > 10 ? lines / 1024 : 0);
}

}  // namespace

std::uint64_t text_size(Spelling spelling, State start, Ranks ranks) {
  const int n = spelling.n;
  switch (spelling.format) {
    case Format::dec:
      return dec_size_before(n, start, ranks.end) - dec_size_before(n, start, ranks.first);
    case Format::flips:
      return flips_size_before(n, ranks.end) - flips_size_before(n, ranks.first);
    default:
      return ranks.size() * spelling.line_bytes();
  }
}

}  // namespace gray
