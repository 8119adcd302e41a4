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
  /// Looks at each of the 2^n subsets. It throws as count_subsets does.
  std::uint64_t (*count)(const SubsetSum& problem) = nullptr;
  bool uses_simd = false;
  bool threaded = false;
};

std::span<const SubsetSumMethod> subset_sum_methods();

/// Throws an Error if there are more than 32 weights, or one is beyond max_weight, or the target is
/// beyond 32 times that.
std::uint64_t count_subsets(const SubsetSumMethod& method, const SubsetSum& problem);

}  // namespace gray
