// Anti-Theft Road Planning (Codeforces 1673F): roads whose XOR tells where a thief has got to.
//
// Every building has a label, and a road is as long as the XOR of the labels at its ends. The roads
// of any route then XOR to the labels at the ends of the route.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace gray {

inline constexpr int max_grid_side = 32;

enum class Labelling {
  binary,       ///< Row and column, side by side.
  gray,         ///< The same, Gray-coded: a road is then one bit.
  interleaved,  ///< Gray-coded, and the bits that flip most often are the lowest.
};

/// Rows and columns count from 0.
struct Building {
  int row = 0;
  int column = 0;
};

class RoadPlan {
 public:
  /// Throws an Error unless the side is from 2 to max_grid_side.
  explicit RoadPlan(int side, Labelling labelling = Labelling::interleaved);

  /// As the judge reads them: the roads within each row, then those below each row but the last.
  std::vector<std::vector<std::uint32_t>> roads() const;
  std::uint32_t total_length() const;
  /// Where a route from `from` ends, if its roads XOR to `walked`. Nothing if there is no such
  /// route.
  std::optional<Building> destination(Building from, std::uint32_t walked) const;

 private:
  std::uint32_t label(int row, int column) const { return labels_[row * side_ + column]; }

  int side_;
  std::vector<std::uint32_t> labels_;
};

}  // namespace gray
