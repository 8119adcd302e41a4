#include "gray/roads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "gray/core.hpp"
#include "gray/error.hpp"

namespace gray {
namespace {

std::uint32_t make_label(std::uint32_t row, std::uint32_t column, int bits, Labelling labelling) {
  if (labelling == Labelling::binary) return row << bits | column;
  if (labelling == Labelling::gray) return encode(row) << bits | encode(column);
  std::uint32_t label = 0;
  for (int bit = 0; bit < bits; ++bit) {
    label |= (2 * (encode(row) >> bit & 1) + (encode(column) >> bit & 1)) << (2 * bit);
  }
  return label;
}

}  // namespace

RoadPlan::RoadPlan(int side, Labelling labelling) : side_(side) {
  if (side < 2 || side > max_grid_side) {
    throw Error(fmt::format("the grid's side must be from 2 to {}, not {}", max_grid_side, side));
  }
  const auto bits = static_cast<int>(std::bit_width(side - 1U));
  for (int place = 0; place < side * side; ++place) {
    labels_.push_back(make_label(place / side, place % side, bits, labelling));
  }
}

std::vector<std::vector<std::uint32_t>> RoadPlan::roads() const {
  std::vector<std::vector<std::uint32_t>> lines(2 * side_ - 1);
  for (int row = 0; row < side_; ++row) {
    for (int column = 0; column < side_; ++column) {
      const std::uint32_t here = label(row, column);
      if (column + 1 < side_) lines[row].push_back(here ^ label(row, column + 1));
      if (row + 1 < side_) lines[side_ + row].push_back(here ^ label(row + 1, column));
    }
  }
  return lines;
}

std::uint32_t RoadPlan::total_length() const {
  std::uint32_t total = 0;
  for (const auto& line : roads()) total = std::accumulate(line.begin(), line.end(), total);
  return total;
}

std::optional<Building> RoadPlan::destination(Building from, std::uint32_t walked) const {
  const auto found =
      std::find(labels_.begin(), labels_.end(), label(from.row, from.column) ^ walked);
  if (found == labels_.end()) return std::nullopt;
  const auto place = static_cast<int>(found - labels_.begin());
  return Building{place / side_, place % side_};
}

}  // namespace gray
