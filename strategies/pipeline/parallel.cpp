// Drives strategies: what one can be asked for, and OpenMP over those that can seek.
#include <fmt/format.h>

#include <bit>

#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "gray/spelling.hpp"
#include "gray/strategy.hpp"
#include "pipeline/first_failure.hpp"

namespace gray {

void require_walkable(const Strategy& strategy, int n, Ranks ranks) {
  require_bits(n);
  if (ranks.first > ranks.end || ranks.end > state_count(n)) {
    throw Error(fmt::format("ranks {} to {} are not within a walk of {} states", ranks.first,
                            ranks.end, state_count(n)));
  }
  if (ranks.first != 0 && !strategy.can_seek) {
    throw Error(fmt::format("strategy {} cannot seek, so it starts at rank 0", strategy.name));
  }
  if (strategy.memory != nullptr) require_memory(strategy.memory(n, ranks), strategy.name);
}

void walk_in_parallel(const Strategy& strategy, int n, int threads,
                      const std::function<void(Rank, std::span<const State>)>& consume) {
  require_bits(n);
  if (threads < 1) throw Error("a walk needs at least one thread");
  if (!strategy.can_seek) {
    throw Error(fmt::format("strategy {} cannot seek, so it runs on one thread", strategy.name));
  }
  // Many pieces, taken as threads come free: equal shares would wait for the slowest core.
  const Rank piece = std::max<Rank>(block_size(n), state_count(n) / std::bit_ceil(128U * threads));
  FirstFailure failure;
  const Team team;
#pragma omp parallel num_threads(threads)
  {
    team.spread();
#pragma omp for schedule(dynamic) nowait
    for (Rank first = 0; first < state_count(n); first += piece) {
      failure.guard([&] {
        BufferSink sink([&consume, rank = first](std::span<const State> block) mutable {
          consume(rank, block);
          rank += block.size();
        });
        strategy.walk(n, {first, first + piece}, sink);
      });
    }
  }
  failure.rethrow();
}

}  // namespace gray
