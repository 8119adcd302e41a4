// The text of a run of lines with its letters left open: each byte is an index into a palette of 16
// characters, which is what one shuffle can look up. One stencil then serves 2,048 runs in a row.
#pragma once

#include <array>
#include <cstdint>

#include "gray/encoder.hpp"

namespace gray {

using Palette = std::array<std::uint8_t, 16>;

/// The bits of a run's first state that come from the palette. The stencil fixes the others.
inline constexpr int first_open_bit = 7;
inline constexpr int open_bits = 12;
inline constexpr State open_mask = state_mask(open_bits) << first_open_bit;

/// The palette of the run that starts at this state.
Palette palette_for(Spelling spelling, State state);

class Stencil {
 public:
  /// That of the run from `state`, to be written at `out`. It lasts until this thread's next call.
  static const std::uint8_t* of(Spelling spelling, State state, const char* out) {
    constinit static thread_local Stencil latest;
    const std::uint64_t key = key_of(spelling, state);
    if (key != latest.key_) [[unlikely]] {
      latest.cut(spelling, state);
    }
    return latest.copy_for(out);
  }

 private:
  static constexpr std::size_t page = 4096;
  static constexpr std::size_t most_bytes = (max_bits + 1) * run_lines;
  static constexpr std::size_t second_copy = 5 * page / 2;
  static_assert(second_copy >= most_bytes);

  static std::uint64_t key_of(Spelling spelling, State state) {
    const std::uint64_t shape = 2 * spelling.n + static_cast<int>(spelling.order);
    return shape << 32 | (state & ~open_mask);
  }

  // x86 holds up a load that has the same offset in its page as a recent store, which costs a third
  // of the speed. Of two copies half a page apart, one is always just ahead of the stores.
  const std::uint8_t* copy_for(const char* out) const {
    const auto ahead =
        reinterpret_cast<std::uintptr_t>(indices_.data()) - reinterpret_cast<std::uintptr_t>(out);
    return &indices_[ahead % page / (page / 2) * second_copy];
  }

  void cut(Spelling spelling, State state);

  alignas(64) std::array<std::uint8_t, second_copy + most_bytes> indices_{};
  std::uint64_t key_ = 0;
};

}  // namespace gray
