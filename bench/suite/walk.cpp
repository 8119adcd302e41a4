// walk/<strategy>/n:N: all 2^N states, stored block by block into one cache-resident buffer.
#include <fmt/format.h>

#include "suite/reference.hpp"
#include "suite/row.hpp"

namespace gray::suite {
namespace {

void verify_walk(const Strategy& strategy, int n) {
  ExpectedStates expected(n);
  BufferSink sink([&expected](std::span<State> block) { expected.compare_next(block); });
  strategy.walk(n, {0, state_count(n)}, sink);
  expected.finish();
}

void time_walk(benchmark::State& state, const Strategy& strategy, int n) {
  BufferSink sink([](std::span<State> block) { keep(block.data()); });
  while (state.KeepRunning()) strategy.walk(n, {0, state_count(n)}, sink);
}

}  // namespace

void add_walk_rows(const Settings& settings, Rows& rows) {
  for (const Strategy& strategy : settings.strategies) {
    for (const int n : settings.sizes_or({4, 8, 12, 16, 20, 24, 28, 30})) {
      rows.push_back({
          .name = fmt::format("walk/{}/n:{}", strategy.name, n),
          .n = n,
          .items = state_count(n),
          .bytes = state_count(n) * sizeof(State),
          .label = simd_label(strategy.uses_simd),
          .require = [&strategy, n] { require_reference(n, &strategy); },
          .verify = [&strategy, n] { verify_walk(strategy, n); },
          .time = [&strategy, n](benchmark::State& state) { time_walk(state, strategy, n); },
      });
    }
  }
}

}  // namespace gray::suite
