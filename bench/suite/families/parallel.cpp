// parallel/<strategy>/n:N/omp:T: `walk` on T OpenMP threads, each with a buffer of its own.
#include <fmt/format.h>

#include <bit>

#include "gray/error.hpp"
#include "suite/harness/expected_states.hpp"
#include "suite/harness/family.hpp"

namespace gray::suite {
namespace {

class ParallelWalk : public Work {
 public:
  ParallelWalk(const Strategy* strategy, int n, int threads)
      : strategy_(*strategy), n_(n), threads_(threads) {}

  void run(Ranks ranks, Stopwatch& /*watch*/) {
    walk_in_parallel(strategy_, n_, ranks, threads_,
                     [](Rank rank, std::span<const State> block) { expect_sample(rank, block); });
  }

 private:
  const Strategy& strategy_;
  int n_;
  int threads_;
};

void verify_parallel(const Strategy& strategy, int n, int threads) {
  ExpectedStates expected(n);
  walk_in_parallel(strategy, n, threads, std::bind_front(&ExpectedStates::compare, &expected));
  expected.finish();
}

Row parallel_row(const Strategy& strategy, Size size, int threads) {
  const int n = size.n;
  const Rank some_blocks_each = 16 * block_states * std::bit_ceil<Rank>(threads);
  return {
      .name = fmt::format("parallel/{}/n:{}/omp:{}", strategy.name, n, threads),
      .n = n,
      .items = state_count(n),
      .bytes = state_count(n) * sizeof(State),
      .label = simd_label(strategy.uses_simd),
      .presets = size.presets,
      .threads = threads,
      .wall_clock = true,
      .slicing = {.steps = state_count(n), .min_steps = std::min(state_count(n), some_blocks_each)},
      .require =
          [&strategy, n, threads] {
            require_memory_to_verify(n, &strategy);
            if (state_count(n) < threads * block_size(n)) {
              throw Unavailable("it has fewer blocks than threads");
            }
          },
      .verify = [&strategy, n, threads] { verify_parallel(strategy, n, threads); },
      .make_work = work_factory<ParallelWalk>(&strategy, n, threads),
  };
}

Job job_for(int threads) {
  const bool all = threads == available_threads();
  return {
      .key = all ? "parallel" : fmt::format("parallel-omp{}", threads),
      .title = all ? "Walk on every core" : "Walk on some cores",
      .rows = "parallel/{contestant}/n:{n}/omp:" + std::to_string(threads),
      .ceiling = threads > 1 ? fmt::format("limit/store_l1/omp:{}", threads) : "limit/store_l1",
      .prominence = all ? Prominence::headline : Prominence::minor,
      .threads = threads,
  };
}

}  // namespace

Family parallel_family(const Settings& settings) {
  Family family{
      .name = "parallel",
      .title = "Threads",
      .lead = "The same walk, in pieces that OpenMP threads take as they come free.",
      .unit = "states",
      .chart = "ranking",
      .contestants = contestants_from(settings.strategies),
      .curves = {{"threads", "Thread scaling", Curve::Kind::gain_by_threads, "OpenMP threads", {}}},
      .ratios = {{"parallel/simd/omp:2", "parallel/simd/omp:1"},
                 {"parallel/simd/omp:2", "limit/store_l1/omp:2"}},
  };
  set_code(
      family.contestants,
      R"(const auto& strategy = gray::find_named(gray::strategies(), "{contestant}", "strategy");
gray::walk_in_parallel(strategy, n, threads, [&](uint64_t rank, auto block) { use(block); });)");
  for (const int threads : thread_counts()) {
    family.jobs.push_back(job_for(threads));
    family.curves.front().jobs.push_back(family.jobs.back().key);
  }
  for (const Strategy& strategy : settings.strategies) {
    if (!strategy.can_seek) continue;
    // loopless would take seconds at n=30, and show nothing that n=24 does not.
    const bool slow = strategy.name == "loopless";
    const Sizes sizes{{20, 24, 30}, slow ? std::vector{24} : std::vector{24, 30}, {24}};
    for (const Size& size : settings.sizes_or(sizes)) {
      for (const int threads : thread_counts()) {
        family.rows.push_back(parallel_row(strategy, size, threads));
      }
    }
  }
  return family;
}

}  // namespace gray::suite
