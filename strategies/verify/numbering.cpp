#include "verify/numbering.hpp"

namespace gray {
namespace {

std::optional<State> count_in(std::string_view cell) {
  const bool is_binary = cell.size() > 1 && cell[0] == '0' && consists_of(cell, "01");
  const auto value = is_binary ? std::nullopt : value_of(cell, {max_bits, Format::dec});
  return value ? std::optional(static_cast<State>(*value)) : std::nullopt;
}

}  // namespace

bool are_numbered_in_turn(std::string_view cell, std::string_view next) {
  const std::size_t begin = cell.find_first_of(digits);
  if (begin == none) return false;
  const std::size_t end = std::min(cell.find_first_not_of(digits, begin), cell.size());
  const std::optional<State> count = count_in(cell.substr(begin, end - begin));
  return count &&
         next == fmt::format("{}{}{}", cell.substr(0, begin), *count + 1, cell.substr(end));
}

bool counts_up(const Words& cells) {
  auto count = cells.empty() ? std::nullopt : count_in(cells.front());
  return count && (*count <= 1 || cells.size() >= 3) &&
         all_of(cells, [&count](auto cell) { return count_in(cell) == (*count)++; });
}

bool nearly_counts_up(const Words& cells) {
  std::size_t rises = 0;
  std::size_t in_place = 0;
  const std::size_t base = !cells.empty() && count_in(cells[0]) == 1 ? 1 : 0;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const auto count = count_in(cells[row]);
    rises += count && row != 0 && count_in(cells[row - 1]) == *count - 1 ? 1 : 0;
    in_place += count == base + row ? 1 : 0;
  }
  return (cells.size() > 2 && is_most(rises, cells.size() - 1)) || is_most(in_place, cells.size());
}

}  // namespace gray
