#include "encoders/decimal/digits.hpp"

namespace gray {

alignas(64) constexpr std::array<std::uint32_t, 10'000> quads = [] {
  std::array<std::uint32_t, 10'000> table{};
  for (std::uint32_t i = 0; i < 10'000; ++i) {
    table[i] = 0x30303030 | i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
  }
  return table;
}();

}  // namespace gray
