// subset_sum/<method>/n:N: count the subsets of N weights that add up to a target.
#include "gray/subset_sum.hpp"

#include <fmt/format.h>

#include <numeric>
#include <random>

#include "gray/error.hpp"
#include "gray/threads.hpp"
#include "suite/row.hpp"

namespace gray::suite {
namespace {

using Weights = std::vector<std::int32_t>;

// The same on every machine: the standard fixes this generator's output.
Weights make_weights(int n) {
  std::minstd_rand random;
  Weights weights(n);
  for (std::int32_t& weight : weights) weight = static_cast<std::int32_t>(random() % 1000 + 1);
  return weights;
}

std::int32_t total_of(const Weights& weights) {
  return std::accumulate(weights.begin(), weights.end(), 0);
}

// The oracle, by dynamic programming: how many subsets have each sum.
std::vector<std::uint64_t> subsets_by_sum(const Weights& weights) {
  std::vector<std::uint64_t> ways(total_of(weights) + 1);
  ways.at(0) = 1;
  for (const std::int32_t weight : weights) {
    for (auto sum = std::ssize(ways) - 1; sum >= weight; --sum) ways[sum] += ways[sum - weight];
  }
  return ways;
}

// Besides the timed target, the sums of the walk's first and last subsets: the likeliest to be
// lost.
void verify_method(const SubsetSumMethod& method, const Weights& weights, std::int32_t timed) {
  const std::vector<std::uint64_t> ways = subsets_by_sum(weights);
  for (const std::int32_t target : {timed, 0, weights.back()}) {
    const std::uint64_t hits = count_subsets(method, {weights, target});
    if (hits != ways[target]) {
      throw Error(fmt::format("it counts {} subsets of sum {}, and dynamic programming counts {}",
                              hits, target, ways[target]));
    }
  }
}

Row subset_sum_row(const SubsetSumMethod& method, int n) {
  const Weights weights = make_weights(n);
  const std::int32_t target = total_of(weights) / 2;
  return {
      .name = fmt::format("subset_sum/{}/n:{}", method.name, n),
      .n = n,
      .items = state_count(n),
      .label = simd_label(method.uses_simd),
      .wall_clock = method.threaded,
      .verify = [&method, weights, target] { verify_method(method, weights, target); },
      .time =
          [&method, weights, target](benchmark::State& state) {
            while (state.KeepRunning()) {
              std::uint64_t hits = method.count({weights, target});
              keep(&hits);
            }
            if (method.threaded) state.counters["omp"] = available_threads();
          },
  };
}

}  // namespace

void add_subset_sum_rows(const Settings& settings, Rows& rows) {
  for (const SubsetSumMethod& method : subset_sum_methods()) {
    for (const int n : settings.sizes_or({24})) rows.push_back(subset_sum_row(method, n));
  }
}

}  // namespace gray::suite
