// search/<method>/n:N: count every closed walk, by DFS that backtracks. An item is a walk counted.
#include <fmt/format.h>

#include <array>

#include "gray/count.hpp"
#include "gray/error.hpp"
#include "gray/threads.hpp"
#include "suite/row.hpp"

namespace gray::suite {
namespace {

// OEIS A003042, from n=1.
constexpr std::array<std::uint64_t, max_count_bits> closed_walks{1, 2, 12, 2688, 1813091520};

Row search_row(const SearchMethod& method, int n) {
  const std::uint64_t expected = closed_walks.at(n - 1);
  return {
      .name = fmt::format("search/{}/n:{}", method.name, n),
      .n = n,
      .items = expected,
      .wall_clock = method.threaded,
      .verify =
          [&method, n, expected] {
            const std::uint64_t walks = count_walks(n, true, method).walks;
            if (walks != expected) {
              throw Error(fmt::format("it counts {} walks, and there are {}", walks, expected));
            }
          },
      .time =
          [&method, n](benchmark::State& state) {
            WalkCount count;
            while (state.KeepRunning()) {
              count = count_walks(n, true, method);
              keep(&count);
            }
            state.counters["nodes"] = static_cast<double>(count.nodes);
            if (method.threaded) state.counters["omp"] = available_threads();
          },
  };
}

}  // namespace

void add_search_rows(const Settings& settings, Rows& rows) {
  for (const SearchMethod& method : search_methods()) {
    const int most = method.symmetric ? max_count_bits : 4;  // n=5 takes minutes without symmetry
    for (const int n : settings.sizes_or({4, 5})) {
      if (n <= most) rows.push_back(search_row(method, n));
    }
  }
}

}  // namespace gray::suite
