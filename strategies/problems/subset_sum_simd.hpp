// The subset-sum methods that are built with vectors, for the list in subset_sum.cpp.
#pragma once

#include "gray/subset_sum.hpp"

namespace gray {

std::uint64_t count_subsets_simd(const SubsetSum& problem);
std::uint64_t count_subsets_openmp(const SubsetSum& problem);

}  // namespace gray
