// What all workloads share: the list of methods, and checks of a matrix.
#include "gray/workload.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "gray/error.hpp"
#include "gray/memory.hpp"

namespace gray {

std::span<const Method> methods() {
  static constexpr std::array<Method, Method::count> list{{
      {.id = Method::scratch,
       .name = "scratch",
       .summary = "computes each state from nothing, with no updates",
       .control = true},
      {Method::formula, "xor", "finds the flip by comparing states from the formula"},
      {Method::ruler, "ruler", "finds the flip by counting the rank's trailing zeros"},
      {Method::loopless, "loopless", "finds the flip by focus pointers"},
      {Method::for_each_flip, "for_each_flip",
       "Gray order, one state at a time, unrolled so that most flips are constants"},
      {.id = Method::simd,
       .name = "simd",
       .summary = "Gray order, with a different state in each SIMD lane",
       .uses_simd = true},
      {.id = Method::openmp,
       .name = "openmp",
       .summary = "simd, on every thread",
       .uses_simd = true,
       .threaded = true},
      {Method::reflect, "reflect", "recursion: a half, the top bit, and the half's mirror image"},
      {.id = Method::dfs,
       .name = "dfs",
       .summary = "follows the moves of a depth-first search",
       .seeks = false},
      {.id = Method::binary,
       .name = "binary",
       .summary = "counts 0, 1, 2, 3, with an update for each bit that changes",
       .control = true},
      {.id = Method::simd_binary,
       .name = "simd_binary",
       .summary = "the same lanes as simd, but counting 0, 1, 2, 3",
       .uses_simd = true,
       .control = true},
  }};
  return list;
}

void require_search_memory(Rank states) {
  const std::uint64_t bytes = states + states / 8;
  if (bytes > 16 * mib) require_memory(bytes, "dfs");  // asking takes longer than a small search
}

Answer add_answers(Answer earlier, const Answer& later) {
  for (std::size_t i = 0; i < earlier.size(); ++i) earlier[i] += later.at(i);
  return earlier;
}

void require_rows(const Matrix& matrix, std::size_t least, std::size_t most, std::size_t length) {
  if (matrix.size() < least || matrix.size() > most) {
    throw Error(
        fmt::format("the matrix has {} rows, not from {} to {}", matrix.size(), least, most));
  }
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    if (matrix[row].size() == length) continue;
    throw Error(fmt::format("row {} has {} numbers, not {}", row + 1, matrix[row].size(), length));
  }
}

void require_integers(const Matrix& matrix, double least, double most) {
  for (const std::vector<double>& row : matrix) {
    for (const double number : row) {
      if (number >= least && number <= most && number == std::floor(number)) continue;
      throw Error(fmt::format("the entry {} is no integer from {} to {}", number, least, most));
    }
  }
}

}  // namespace gray
