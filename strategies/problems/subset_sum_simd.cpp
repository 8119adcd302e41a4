// Subset sums a batch at a time. Eight vectors hold the sums of all subsets of the first few
// weights. The Gray walk goes over the other weights, and each of its steps tests the whole batch.
//
// Invariant: `wanted`, in every lane, is the target less the sum of the walk's current subset.
#include "problems/subset_sum_simd.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "gray/core.hpp"
#include "gray/state.hpp"
#include "gray/threads.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "problems/subset_sum_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

std::uint64_t count_in_batches(const SubsetSum& problem) {
  constexpr hn::ScalableTag<std::int32_t> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  constexpr std::size_t vectors = 8;
  constexpr std::size_t tallies = 4;  // so that even a lone lane counts no further than 2^30
  using Vector = hn::Vec<decltype(d)>;

  const auto low = std::min<std::size_t>(problem.weights.size(), std::countr_zero(vectors * lanes));
  std::array<std::int32_t, vectors * lanes> sums;
  sums.fill(std::numeric_limits<std::int32_t>::min());  // a lane without a subset never matches
  sums[0] = 0;
  for (std::size_t subset = 1; subset >> low == 0; ++subset) {
    sums[subset] = sums[subset & (subset - 1)] + problem.weights[std::countr_zero(subset)];
  }
  Vector batch[vectors];
  for (std::size_t v = 0; v < vectors; ++v) batch[v] = hn::LoadU(d, &sums[v * lanes]);

  const auto high = problem.weights.subspan(low);
  std::array<std::int32_t, max_bits + 1> steps{};  // the last step flips a bit that has no weight
  std::copy(high.begin(), high.end(), steps.begin());
  Vector hits[tallies];
  for (Vector& tally : hits) tally = hn::Zero(d);
  Vector wanted = hn::Set(d, problem.target);
  const Rank last = Rank{1} << high.size();
  for (Rank rank = 1; rank <= last; ++rank) {
#pragma GCC unroll 8
    for (std::size_t v = 0; v < vectors; ++v) {
      Vector& tally = hits[v % tallies];
      tally = hn::Sub(tally, hn::VecFromMask(d, hn::Eq(batch[v], wanted)));  // a match is -1
    }
    std::int32_t& step = steps[std::countr_zero(rank)];
    wanted = hn::Sub(wanted, hn::Set(d, step));
    step = -step;
  }

  std::array<std::int32_t, tallies * lanes> counts;
  for (std::size_t t = 0; t < tallies; ++t) hn::StoreU(hits[t], d, &counts[t * lanes]);
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

}  // namespace
}  // namespace gray::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gray {

HWY_EXPORT(count_in_batches);

std::uint64_t count_subsets_simd(const SubsetSum& problem) {
  return HWY_DYNAMIC_DISPATCH(count_in_batches)(problem);
}

// Each choice among the last few weights leaves a smaller problem, for whichever thread is free.
std::uint64_t count_subsets_openmp(const SubsetSum& problem) {
  const int n = static_cast<int>(problem.weights.size());
  const int chosen = std::clamp(n - 18, std::min(n, 2), 10);
  const Rank piece = state_count(n - chosen);
  std::uint64_t hits = 0;
  Dealer dealer(state_count(chosen));
  const Team team;
#pragma omp parallel num_threads(available_threads()) reduction(+ : hits)
  {
    team.spread();
    while (const auto choice = dealer.next()) {
      const Rank first = *choice * piece;
      hits += count_subsets_simd(subproblem(problem, {first, first + piece}));
    }
  }
  return hits;
}

}  // namespace gray
#endif
