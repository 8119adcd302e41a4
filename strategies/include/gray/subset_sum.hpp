// A real consumer of the walk: counting the subsets of some weights that add up to a target.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "gray/state.hpp"

namespace gray {

struct SubsetSum {
  std::span<const std::int32_t> weights;
  std::int32_t target = 0;
};

/// Within this magnitude, and 32 weights, no sum overflows.
inline constexpr std::int32_t max_weight = 1 << 24;

struct SubsetSumMethod {
  std::string_view name;
  /// Looks at each of the 2^n subsets. count_subsets checks the problem first; this does not.
  std::uint64_t (*count)(const SubsetSum& problem) = nullptr;
  bool uses_simd = false;
  bool threaded = false;
  std::string_view summary{};
  /// For a method whose work on some of the subsets is not that of a smaller problem.
  std::uint64_t (*count_among)(const SubsetSum& problem, Ranks subsets) = nullptr;
};

std::span<const SubsetSumMethod> subset_sum_methods();

/// Throws an Error if there are more than 32 weights, or one is beyond max_weight, or the target is
/// beyond 32 times that.
std::uint64_t count_subsets(const SubsetSumMethod& method, const SubsetSum& problem);

/// What is left of the problem among those subsets. Bit i of a subset's number stands for weight i.
/// There are 2^k of them, from a multiple of 2^k on, so they differ in the first k weights alone.
SubsetSum subproblem(const SubsetSum& problem, Ranks subsets);

/// The method's own work on those subsets, which are as for subproblem(). It checks nothing.
std::uint64_t count_subsets_among(const SubsetSumMethod& method, const SubsetSum& problem,
                                  Ranks subsets);

}  // namespace gray
