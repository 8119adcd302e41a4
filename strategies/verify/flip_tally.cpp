#include "verify/flip_tally.hpp"

#include <algorithm>
#include <bit>

namespace gray {

void FlipTally::add(std::span<const State> states) {
  if (!start_ && !states.empty()) {
    start_ = previous_ = states.front();
    states = states.subspan(1);
  }
  for (const State state : states) {
    Bit& bit = bits_[std::countr_zero(state ^ previous_)];
    if (bit.flips++ == 0) {
      bit.first = steps_;
    } else {
      bit.shortest = std::min(bit.shortest, steps_ - bit.latest);
    }
    bit.latest = steps_++;
    previous_ = state;
  }
}

std::vector<BitStats> FlipTally::finish(int n, bool closes) {
  if (closes && start_ && previous_ != *start_) add({&*start_, 1});
  std::vector<BitStats> stats;
  for (const Bit& bit : std::span(bits_).first(n)) {
    stats.push_back({bit.flips});
    if (bit.flips < 2) continue;
    const Rank round_the_end = steps_ - bit.latest + bit.first;
    stats.back().shortest_run = closes ? std::min(bit.shortest, round_the_end) : bit.shortest;
  }
  return stats;
}

}  // namespace gray
