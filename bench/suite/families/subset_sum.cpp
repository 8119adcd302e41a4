// subset_sum/<method>/n:N: count the subsets of N weights that add up to a target.
#include "gray/subset_sum.hpp"

#include <fmt/format.h>

#include <numeric>
#include <random>

#include "gray/error.hpp"
#include "suite/family.hpp"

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

void expect_hits(std::uint64_t hits, std::uint64_t right, std::int32_t target) {
  if (hits == right) return;
  throw Error(fmt::format("it counts {} subsets of sum {}, and dynamic programming counts {}", hits,
                          target, right));
}

// Besides the timed target, the sums of the walk's first and last subsets: the likeliest to be
// lost.
void verify_method(const SubsetSumMethod& method, const Weights& weights, std::int32_t timed) {
  const std::vector<std::uint64_t> ways = subsets_by_sum(weights);
  for (const std::int32_t target : {timed, 0, weights.back()}) {
    expect_hits(count_subsets(method, {weights, target}), ways[target], target);
  }
}

class Counting : public Work {
 public:
  Counting(const SubsetSumMethod* method, const Weights& weights, std::int32_t target)
      : method_(*method), weights_(weights), problem_{weights_, target} {}

  void run(Ranks subsets, Stopwatch& /*watch*/) {
    subsets_ = subsets;
    hits_ = count_subsets_among(method_, problem_, subsets);
    keep(&hits_);
  }

  void check(Ranks /*subsets*/) override {
    const SubsetSum rest = subproblem(problem_, subsets_);
    const std::vector<std::uint64_t> ways =
        subsets_by_sum({rest.weights.begin(), rest.weights.end()});
    const bool within = rest.target >= 0 && rest.target < std::ssize(ways);
    expect_hits(hits_, within ? ways[rest.target] : 0, problem_.target);
  }

  std::map<std::string, double> counters() const override {
    if (!method_.threaded) return {};
    return {{"omp", available_threads()}};
  }

 private:
  const SubsetSumMethod& method_;
  Weights weights_;
  SubsetSum problem_;
  Ranks subsets_;
  std::uint64_t hits_ = 0;
};

Row subset_sum_row(const SubsetSumMethod& method, Size size) {
  const int n = size.n;
  const Weights weights = make_weights(n);
  const std::int32_t target = total_of(weights) / 2;
  return {
      .name = fmt::format("subset_sum/{}/n:{}", method.name, n),
      .n = n,
      .items = state_count(n),
      .label = simd_label(method.uses_simd),
      .plans = size.plans,
      .threads = method.threaded ? available_threads() : 1,
      .wall_clock = method.threaded,
      // A sum from scratch costs more the more weights it has.
      .slicing = {.steps = state_count(n), .least = block_size(n), .kinds = Kinds::ones},
      .verify = [&method, weights, target] { verify_method(method, weights, target); },
      .start = starter<Counting>(&method, weights, target),
  };
}

}  // namespace

Family subset_sum_family(const Settings& settings) {
  Family family{
      .name = "subset_sum",
      .title = "Subset sums",
      .lead =
          "The walk at work: each counts the subsets of n weights that add up to a target. "
          "That is more than storing, so no ceiling applies.",
      .unit = "subsets",
      .jobs = {{"subset_sum", "Sum every subset", "subset_sum/{contestant}/n:{n}"}},
      .contestants = contestants_from(subset_sum_methods()),
      .ratios = {{"subset_sum/for_each_flip", "subset_sum/ruler"},
                 {"subset_sum/simd", "subset_sum/ruler"}},
  };
  for (const SubsetSumMethod& method : subset_sum_methods()) {
    for (const Size& size : settings.sizes_or({{24}, {24}, {20}})) {
      family.rows.push_back(subset_sum_row(method, size));
    }
  }
  return family;
}

}  // namespace gray::suite
