// Every subset-sum method, on every SIMD target, against a table of the sums.
#include "gray/subset_sum.hpp"

#include <map>
#include <random>

#include "gray/error.hpp"
#include "support.hpp"

namespace gray {
namespace {

using Weights = std::vector<std::int32_t>;

std::map<std::int32_t, std::uint64_t> subsets_by_sum(const Weights& weights) {
  std::map<std::int32_t, std::uint64_t> ways{{0, 1}};
  for (const std::int32_t weight : weights) {
    for (const auto& [sum, count] : std::map(ways)) ways[sum + weight] += count;
  }
  return ways;
}

class SubsetSums : public ::testing::TestWithParam<std::size_t> {
 protected:
  static const SubsetSumMethod& method() { return subset_sum_methods()[GetParam()]; }

  static void expect_counts(const Weights& weights, const Weights& targets) {
    auto ways = subsets_by_sum(weights);
    testing::on_each_target(method().uses_simd, [&] {
      for (const std::int32_t target : targets) {
        ASSERT_EQ(count_subsets(method(), {weights, target}), ways[target]) << weights.size();
      }
    });
  }
};

TEST_P(SubsetSums, CountsAtEverySmallSize) {
  std::mt19937 random(1);
  for (Weights weights; weights.size() <= 12;
       weights.push_back(static_cast<std::int32_t>(random() % 21) - 8)) {
    expect_counts(weights, {0, -3, 7, 1000});
  }
}

TEST_P(SubsetSums, VisitsEverySubsetOnce) { expect_counts(Weights(21, 0), {0}); }

TEST_P(SubsetSums, TakesTheLargestValues) {
  expect_counts(Weights(10, max_weight), {10 * max_weight, -32 * max_weight});
}

TEST_P(SubsetSums, RefusesWhatCouldOverflow) {
  EXPECT_THROW(count_subsets(method(), {Weights(33, 1), 0}), Error);
  EXPECT_THROW(count_subsets(method(), {Weights{-max_weight - 1}, 0}), Error);
  EXPECT_THROW(count_subsets(method(), {Weights{1}, 32 * max_weight + 1}), Error);
}

INSTANTIATE_TEST_SUITE_P(All, SubsetSums, testing::places_in<subset_sum_methods>(),
                         testing::name_in<subset_sum_methods>);

}  // namespace
}  // namespace gray
