// walk/<strategy>/n:N: all 2^N states, stored block by block into one cache-resident buffer.
#include <fmt/format.h>

#include "suite/families/walk/textbook.hpp"
#include "suite/harness/expected_states.hpp"
#include "suite/harness/family.hpp"

namespace gray::suite {
namespace {

void poison(State* block) { std::fill_n(block, block_states, poison_state); }

void verify_walk(const Strategy& strategy, int n) {
  ExpectedStates expected(n);
  BufferSink sink([&expected](std::span<State> block) {
    expected.compare_next(block);
    poison(block.data());
  });
  poison(sink.block());
  strategy.walk(n, {0, state_count(n)}, sink);
  expected.finish();
}

class Walk : public Work {
 public:
  Walk(const Strategy* strategy, int n) : strategy_(*strategy), n_(n) {}

  void prepare(Ranks /*ranks*/) override { poison(sink_.block()); }

  void run(Ranks ranks, Stopwatch& watch) {
    rank_ = ranks.first;
    watch_ = &watch;
    strategy_.walk(n_, ranks, sink_);
    expect_end(ranks, rank_);
  }

  void check(Ranks ranks) override {
    const Rank first = ranks.end - block_size(n_);
    for (Rank i = 0; i < block_size(n_); ++i) expect_state(first + i, sink_.block()[i]);
  }

 private:
  void take(std::span<const State> block) {
    expect_sample(rank_, block);
    rank_ += block.size();
    watch_->reached(rank_);
  }

  struct Taker {
    Walk& walk;
    void operator()(std::span<const State> block) const { walk.take(block); }
  };

  const Strategy& strategy_;
  int n_;
  Rank rank_ = 0;
  Stopwatch* watch_ = nullptr;
  BufferSink<Taker> sink_{Taker{*this}};
};

std::string plain_loop_code(const std::string& flags) {
  return "// with " + flags + R"(
for (uint32_t i = 0; i < 4096; ++i) block[i] = (first + i) ^ ((first + i) >> 1);)";
}

void add_rows(Family& family, const Strategy& strategy, int max_n, const Settings& settings) {
  family.contestants.push_back(contestants_from(std::span(&strategy, 1)).front());
  const std::vector all{4, 8, 12, 16, 20, 24, 28, 30};
  for (const Size& size : settings.sizes_or({all, all, {4, 8, 12, 16, 20, 24}})) {
    const int n = size.n;
    if (n > max_n) continue;
    family.rows.push_back({
        .name = fmt::format("walk/{}/n:{}", strategy.name, n),
        .n = n,
        .items = state_count(n),
        .bytes = state_count(n) * sizeof(State),
        .label = simd_label(strategy.uses_simd),
        .presets = size.presets,
        .slicing = {.steps = state_count(n),
                    .min_steps = block_size(n),
                    .can_seek = strategy.can_seek},
        .allocated_bytes = strategy.memory != nullptr ? strategy.memory(n, {0, state_count(n)}) : 0,
        .require = [&strategy, n] { require_memory_to_verify(n, &strategy); },
        .verify = [&strategy, n] { verify_walk(strategy, n); },
        .make_work = work_factory<Walk>(&strategy, n),
    });
  }
}

}  // namespace

Family walk_family(const Settings& settings) {
  Family family{
      .name = "walk",
      .title = "Strategies",
      .lead =
          "Each strategy produces the same Gray code, and stores it block by block into one buffer "
          "in the L1 cache. The textbook rows are the plain loops that people usually write.",
      .unit = "states",
      .chart = "ranking",
      .jobs = {{.key = "walk",
                .title = "Walk every state",
                .rows = "walk/{contestant}/n:{n}",
                .ceiling = "limit/store_l1",
                .prominence = Prominence::overview,
                .note = "This job only stores the states into the L1 cache, and computes nothing "
                        "with them."}},
      .usual = "textbook_xor",
      .curves = {{"walk",
                  "Time per state, from tiny walks to the largest",
                  Curve::Kind::time_by_size,
                  "n, for 2\u207f states",
                  {"walk"}}},
      .ratios = {{"walk/simd", "limit/store_l1"},
                 {"walk/simd", "walk/xor_autovec"},
                 {"walk/simd", "walk/textbook_xor_native"},
                 {"walk/reflect", "walk/textbook_reflect"},
                 {"walk/ruler", "walk/textbook_ruler"},
                 {"walk/dfs", "walk/textbook_dfs"}},
  };
  for (const Strategy& each : settings.strategies) add_rows(family, each, max_bits, settings);
  for (const Textbook& each : textbook_walks()) {
    add_rows(family, each.strategy, each.max_n, settings);
  }
  set_code(
      family.contestants,
      R"(const auto& strategy = gray::find_named(gray::strategies(), "{contestant}", "strategy");
gray::walk(strategy, n, {0, 1ULL << n}, [&](std::span<uint32_t> block) { use(block); });)",
      {{"textbook_xor", plain_loop_code("-O2")},
       {"textbook_xor_native", plain_loop_code("-O3 -march=native")}});
  return family;
}

}  // namespace gray::suite
