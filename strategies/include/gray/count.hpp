// Counts every Gray walk from all O, by depth-first search that really backtracks.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace gray {

/// At n=6 there are more than 10^22 closed walks.
inline constexpr int max_count_bits = 5;

/// Each method adds one idea to the method before it.
struct SearchMethod {
  std::string_view name;
  bool prunes = false;     ///< Backs out once a state has too few free neighbours.
  bool symmetric = false;  ///< Finds one walk of the n! that differ by renaming bits.
  bool threaded = false;
};

/// Slowest first.
std::span<const SearchMethod> search_methods();

struct WalkCount {
  std::uint64_t walks = 0;
  std::uint64_t nodes = 0;  ///< Partial walks that the search visited.
};

/// A closed walk and its reverse count as two. Throws an Error unless n is from 1 to 5.
WalkCount count_walks(int n, bool closed, const SearchMethod& method = search_methods().back());

}  // namespace gray
