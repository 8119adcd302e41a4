// The text of a row of lines with its letters left open: each byte is an index into a palette of 16
// characters, which is what one shuffle can look up. One stencil serves 2,048 rows on end.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "gray/spelling.hpp"

namespace gray {

using Palette = std::array<std::uint8_t, 16>;

/// What is the same for all rows of a walk.
class RowShape {
 public:
  static constexpr Rank most_lines = 64;
  /// The bits of a row's first state that the palette gives, from the highest that flips within a
  /// row. The stencil fixes the others.
  static constexpr int open_bits = 12;
  static constexpr Rank rows_a_stencil = state_count(open_bits - 1);

  /// A row has a power of two of lines, from 2 to most_lines.
  RowShape(Spelling spelling, Rank lines);

  /// The palette of the row from this state is the XOR of these two.
  const Palette& low_half(State state) const { return low_[state >> first_open_ & half_mask]; }
  const Palette& high_half(State state) const {
    return high_[state >> first_open_ >> half_bits & half_mask];
  }
  /// XOR with this turns the palette of the row before into that of `row`, from 1 to
  /// rows_a_stencil.
  const Palette& step_to(Rank row) const { return steps_[std::countr_zero(row)]; }

 private:
  friend class Stencil;
  static constexpr int half_bits = open_bits / 2;
  static constexpr State half_mask = state_mask(half_bits);

  std::uint64_t key_for(State state) const { return key_ | (state & fixed_mask_); }
  Palette palette_for(State state) const;
  Palette change_for(State flipped) const;

  alignas(16) std::array<Palette, half_mask + 1> low_{};
  alignas(16) std::array<Palette, half_mask + 1> high_{};
  alignas(16) std::array<Palette, open_bits> steps_{};
  Spelling spelling_;
  Rank lines_;
  int first_open_;
  State fixed_mask_;
  std::uint64_t key_;  // tells shapes apart, above the bits of a state
};

class Stencil {
 public:
  /// Encoders are shared among threads, so each thread keeps the one that it last cut.
  static Stencil& of_thread() {
    constinit static thread_local Stencil stencil;
    return stencil;
  }

  /// Whether it is that of the row from `state`.
  bool fits(const RowShape& shape, State state) const { return key_ == shape.key_for(state); }
  void cut(const RowShape& shape, State state);

  /// x86 holds up a load that has the same offset in its page as a recent store, which can cost a
  /// third of the speed. Of two copies half a page apart, this is the one just ahead of `out`.
  const std::uint8_t* indices_for(const void* out) const {
    const auto ahead =
        reinterpret_cast<std::uintptr_t>(indices_.data()) - reinterpret_cast<std::uintptr_t>(out);
    return &indices_[(ahead & half_page) * (second_copy / half_page)];
  }

 private:
  static constexpr std::size_t half_page = 2048;
  static constexpr std::size_t second_copy = 3 * half_page;
  static constexpr std::size_t most_bytes = (max_bits + 1) * RowShape::most_lines;

  alignas(64) std::array<std::uint8_t, second_copy + most_bytes> indices_{};
  std::uint64_t key_ = 0;
};

}  // namespace gray
