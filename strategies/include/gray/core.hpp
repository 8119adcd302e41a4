// The reflected Gray code itself. This header stands alone.
#pragma once

#include <concepts>

namespace gray {

/// The state at a rank.
template <std::unsigned_integral T>
constexpr T encode(T rank) noexcept {
  return static_cast<T>(rank ^ (rank >> 1));
}

}  // namespace gray
