// table/<strategy>/n:N: the whole sequence in one array.
#include "suite/table.hpp"

#include <fmt/format.h>

#include <optional>

#include "gray/memory.hpp"
#include "suite/reference.hpp"
#include "suite/row.hpp"

namespace gray::suite {
namespace {

constexpr std::size_t cached_bytes = 32 * mib;  // a table beyond this is taken to miss the caches

class TableSink final : public Sink {
 public:
  explicit TableSink(std::span<State> table)
      : Sink(table.data(), table.size_bytes() > cached_bytes ? Memory::table : Memory::cached) {}

 private:
  State* take(std::span<State> states) override { return states.data() + states.size(); }
};

// Returns the end of what was stored.
State* fill(const Strategy& strategy, int n, std::span<State> table) {
  TableSink sink(table);
  strategy.walk(n, {0, table.size()}, sink);
  keep(table.data());
  return sink.block();
}

void verify_table(const Strategy& strategy, int n) {
  ExpectedStates expected(n);
  const std::span<State> table = shared_table(state_count(n));
  std::fill(table.begin(), table.end(), ~State{0});  // the row before left the right answer there
  const State* const end = fill(strategy, n, table);
  for (const State* block = table.data(); block < end; block += block_size(n)) {
    expected.compare_next({block, block_size(n)});
  }
  expected.finish();
}

}  // namespace

std::span<State> shared_table(Rank states) {
  static std::optional<Pages> pages;
  if (!pages || pages->as<State>().size() < states) {
    pages.emplace(states * sizeof(State));
    std::fill_n(pages->as<State>().data(), states, ~State{0});
  }
  return pages->as<State>().first(states);
}

void add_table_rows(const Settings& settings, Rows& rows) {
  for (const Strategy& strategy : settings.strategies) {
    for (const int n : settings.sizes_or({12, 20, 26, 30})) {
      const std::uint64_t bytes = state_count(n) * sizeof(State);
      rows.push_back({
          .name = fmt::format("table/{}/n:{}", strategy.name, n),
          .n = n,
          .items = state_count(n),
          .bytes = bytes,
          .label = simd_label(strategy.uses_simd),
          .require =
              [&settings, n, bytes] {
                // The table stays while other rows run, so the hungriest of them must fit beside
                // it.
                for (const Strategy& other : settings.strategies)
                  require_reference(n, &other, bytes);
              },
          .verify = [&strategy, n] { verify_table(strategy, n); },
          .time =
              [&strategy, n](benchmark::State& state) {
                const std::span<State> table = shared_table(state_count(n));
                while (state.KeepRunning()) fill(strategy, n, table);
              },
      });
    }
  }
}

}  // namespace gray::suite
