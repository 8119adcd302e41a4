// Subset sums for callers with integers at hand: workloads/subset_sum.cpp, by any method.
#include "gray/subset_sum.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "gray/error.hpp"
#include "gray/workload.hpp"

extern const gray::Workload gray_subset_sum_workload;

namespace gray {
namespace {

template <std::size_t Id>
std::uint64_t count_by(const SubsetSum& problem) {
  Matrix rows{{static_cast<double>(problem.target)}};
  for (const double weight : problem.weights) rows.push_back({weight});
  const Answer hits = gray_subset_sum_workload.load(rows)->run(methods()[Id].id);
  return static_cast<std::uint64_t>(hits[0]);
}

template <std::size_t... Id>
std::array<SubsetSumMethod, sizeof...(Id)> list_methods(std::index_sequence<Id...> /*ids*/) {
  return {{{methods()[Id].name, count_by<Id>, methods()[Id].uses_simd, methods()[Id].threaded}...}};
}

void require_within(std::int32_t value, std::int32_t most, std::string_view what) {
  if (value < -most || value > most) {
    throw Error(fmt::format("{} must be from {} to {}, not {}", what, -most, most, value));
  }
}

}  // namespace

std::span<const SubsetSumMethod> subset_sum_methods() {
  static const std::array list = list_methods(std::make_index_sequence<Method::count>());
  return list;
}

std::uint64_t count_subsets(const SubsetSumMethod& method, const SubsetSum& problem) {
  if (problem.weights.size() > max_bits) {
    throw Error(fmt::format("{} weights are more than {}", problem.weights.size(), max_bits));
  }
  for (const std::int32_t weight : problem.weights) require_within(weight, max_weight, "a weight");
  require_within(problem.target, max_bits * max_weight, "the target");
  return method.count(problem);
}

}  // namespace gray
