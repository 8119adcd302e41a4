// The check that every kind of cycle makes of its request.
#pragma once

#include <fmt/format.h>

#include "gray/error.hpp"
#include "gray/state.hpp"

namespace gray {

inline void require_within_cycle(Ranks ranks, Rank length) {
  if (ranks.first > ranks.end || ranks.end > length + 1) {
    throw Error(fmt::format("the range runs past the last line, of rank {}", length));
  }
}

}  // namespace gray
