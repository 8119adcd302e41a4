// parallel/<strategy>/n:N/omp:T: `walk` on T OpenMP threads, each with a buffer of its own.
#include <fmt/format.h>

#include "gray/error.hpp"
#include "suite/reference.hpp"
#include "suite/row.hpp"

namespace gray::suite {
namespace {

// 1, 2, 4, ... and all that there are.
std::vector<int> thread_counts() {
  std::vector<int> counts;
  for (int threads = 1; threads < available_threads(); threads *= 2) counts.push_back(threads);
  counts.push_back(available_threads());
  return counts;
}

Row parallel_row(const Strategy& strategy, int n, int threads) {
  return {
      .name = fmt::format("parallel/{}/n:{}/omp:{}", strategy.name, n, threads),
      .n = n,
      .items = state_count(n),
      .bytes = state_count(n) * sizeof(State),
      .label = simd_label(strategy.uses_simd),
      .wall_clock = true,
      .require =
          [&strategy, n, threads] {
            require_reference(n, &strategy);
            if (state_count(n) < threads * block_size(n))
              throw Unavailable("it has fewer blocks than threads");
          },
      .verify =
          [&strategy, n, threads] {
            ExpectedStates expected(n);
            walk_in_parallel(strategy, n, threads,
                             std::bind_front(&ExpectedStates::compare, &expected));
            expected.finish();
          },
      .time = repeat([&strategy, n, threads] {
        walk_in_parallel(strategy, n, threads,
                         [](Rank /*rank*/, std::span<const State> block) { keep(block.data()); });
      }),
  };
}

}  // namespace

void add_parallel_rows(const Settings& settings, Rows& rows) {
  for (const Strategy& strategy : settings.strategies) {
    if (!strategy.can_seek) continue;
    for (const int n : settings.sizes_or({20, 24, 30})) {
      for (const int threads : thread_counts()) rows.push_back(parallel_row(strategy, n, threads));
    }
  }
}

}  // namespace gray::suite
