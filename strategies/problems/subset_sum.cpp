// The scalar subset-sum methods. All but the first follow the Gray walk, so that one addition gives
// each sum from the last, and they differ only in how they learn which bit flips.
#include "gray/subset_sum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "gray/core.hpp"
#include "gray/error.hpp"
#include "problems/subset_sum_simd.hpp"

namespace gray {
namespace {

int bits_of(const SubsetSum& problem) { return static_cast<int>(problem.weights.size()); }

// What flipping each bit would add to the sum: its weight, negated while it is in the subset.
using Steps = std::array<std::int32_t, max_bits>;

Steps first_steps(const SubsetSum& problem) {
  Steps steps{};
  std::copy(problem.weights.begin(), problem.weights.end(), steps.begin());
  return steps;
}

// Kept apart from the steps, so that it stays in registers when they are indexed by a variable.
struct Tally {
  explicit Tally(const SubsetSum& problem) : excess(-problem.target), hits(excess == 0) {}

  void flip(std::int32_t& step) {
    excess += step;
    step = -step;
    hits += excess == 0;
  }

  std::int32_t excess;  // of the sum over the target
  std::uint64_t hits;
};

std::int32_t sum_of(const SubsetSum& problem, Rank subset) {
  std::int32_t sum = 0;
  for (; subset != 0; subset &= subset - 1) sum += problem.weights[std::countr_zero(subset)];
  return sum;
}

std::uint64_t count_each(const SubsetSum& problem, Ranks subsets) {
  std::uint64_t hits = 0;
  for (Rank subset = subsets.first; subset < subsets.end; ++subset) {
    hits += sum_of(problem, subset) == problem.target;
  }
  return hits;
}

std::uint64_t count_from_scratch(const SubsetSum& problem) {
  return count_each(problem, {0, state_count(bits_of(problem))});
}

std::uint64_t count_by_xor(const SubsetSum& problem) {
  Steps steps = first_steps(problem);
  Tally tally(problem);
  const Rank end = state_count(bits_of(problem));
  Rank previous = 0;
#pragma GCC unroll 4
  for (Rank rank = 1; rank < end; ++rank) {
    const Rank state = encode(rank);
    tally.flip(steps[std::countr_zero(state ^ previous)]);
    previous = state;
  }
  return tally.hits;
}

std::uint64_t count_by_ruler(const SubsetSum& problem) {
  Steps steps = first_steps(problem);
  Tally tally(problem);
  const Rank end = state_count(bits_of(problem));
#pragma GCC unroll 4
  for (Rank rank = 1; rank < end; ++rank) tally.flip(steps[std::countr_zero(rank)]);
  return tally.hits;
}

// Focus pointers, as in walks/loopless.cpp, and like it aware that every other flip is of bit 0.
std::uint64_t count_loopless(const SubsetSum& problem) {
  Steps steps = first_steps(problem);
  Tally tally(problem);
  const std::size_t n = problem.weights.size();
  std::array<std::size_t, max_bits + 1> focus{};
  for (std::size_t j = 0; j <= n; ++j) focus[j] = j;
  const auto step = [&](std::size_t j) {
    focus[0] = 0;
    focus[j] = focus[j + 1];
    focus[j + 1] = j + 1;
    tally.flip(steps[j]);
  };
  if (n == 0) return tally.hits;
  for (step(0); focus[0] != n; step(0)) step(focus[0]);
  return tally.hits;
}

std::uint64_t count_by_for_each_flip(const SubsetSum& problem) {
  Steps steps = first_steps(problem);
  Tally tally(problem);
  for_each_flip(bits_of(problem), [&](int bit) { tally.flip(steps[bit]); });
  return tally.hits;
}

constexpr std::array<SubsetSumMethod, 7> methods{{
    {.name = "scratch",
     .count = count_from_scratch,
     .summary = "adds up each subset from nothing",
     .count_among = count_each},
    {.name = "xor",
     .count = count_by_xor,
     .summary = "finds the flip by comparing states from the formula"},
    {.name = "ruler",
     .count = count_by_ruler,
     .summary = "finds the flip by counting the rank's trailing zeros"},
    {.name = "loopless", .count = count_loopless, .summary = "finds the flip by focus pointers"},
    {.name = "for_each_flip",
     .count = count_by_for_each_flip,
     .summary = "gray::for_each_flip, whose unrolled flips are constants"},
    {.name = "simd",
     .count = count_subsets_simd,
     .uses_simd = true,
     .summary = "a walk over the high weights, testing vectors of low sums"},
    {.name = "openmp",
     .count = count_subsets_openmp,
     .uses_simd = true,
     .threaded = true,
     .summary = "simd, on every thread"},
}};

void require_within(std::int32_t value, std::int32_t most, std::string_view what) {
  if (value < -most || value > most) {
    throw Error(fmt::format("{} must be from {} to {}, not {}", what, -most, most, value));
  }
}

}  // namespace

std::span<const SubsetSumMethod> subset_sum_methods() { return methods; }

std::uint64_t count_subsets(const SubsetSumMethod& method, const SubsetSum& problem) {
  if (problem.weights.size() > max_bits) {
    throw Error(fmt::format("{} weights are more than {}", problem.weights.size(), max_bits));
  }
  for (const std::int32_t weight : problem.weights) require_within(weight, max_weight, "a weight");
  require_within(problem.target, max_bits * max_weight, "the target");
  return method.count(problem);
}

SubsetSum subproblem(const SubsetSum& problem, Ranks subsets) {
  return {problem.weights.first(std::countr_zero(subsets.size())),
          problem.target - sum_of(problem, subsets.first)};
}

std::uint64_t count_subsets_among(const SubsetSumMethod& method, const SubsetSum& problem,
                                  Ranks subsets) {
  if (method.count_among != nullptr) return method.count_among(problem, subsets);
  return method.count(subproblem(problem, subsets));
}

}  // namespace gray
