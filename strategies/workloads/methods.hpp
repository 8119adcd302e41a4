// The methods that race on a workload. The winners are in gray/loop.hpp; here are their rivals.
// A workload's file includes this one, and ends with GRAY_WORKLOAD(ItsClass).
#pragma once

#include "gray/loop.hpp"
#include "gray/workload.hpp"
#include "walks/dfs.hpp"

namespace gray::rivals {

using detail::bits_of;
using detail::lowest_state;
using detail::restart_bits;

/// For a method in one lane that follows the reflected code. `flips(isa, piece, step)` calls
/// `step(bit, on)` for each flip within the piece.
template <class Loop, class Flips>
Answer along_the_code(const Loop& loop, Ranks ranks, const Flips& flips) {
  const auto order = [&](auto isa, Ranks piece, auto& enter, auto& flip, auto& visit) GRAY_INLINE {
    enter(encode(piece.first), piece.size() - 1);
    visit();
    flips(isa, piece, [&](int bit, bool on) GRAY_INLINE {
      flip(bit, on);
      visit();
    });
  };
  return detail::in_one_lane(loop, ranks, restart_bits<Loop>(), order);
}

// The formula gives each state, and the flip is where it differs from the last.
inline constexpr auto by_formula = [](auto /*isa*/, Ranks piece, const auto& step) GRAY_INLINE {
  Rank last = encode(piece.first);
#pragma GCC unroll 4
  for (Rank rank = piece.first + 1; rank < piece.end; ++rank) {
    const Rank state = encode(rank);
    step(std::countr_zero(state ^ last), state > last);
    last = state;
  }
};

// The rank's lowest set bit is the one that flips, and the next bit up says which way.
inline constexpr auto by_ruler = [](auto /*isa*/, Ranks piece, const auto& step) GRAY_INLINE {
#pragma GCC unroll 4
  for (Rank rank = piece.first + 1; rank < piece.end; ++rank) {
    const int bit = std::countr_zero(rank);
    step(bit, (rank >> bit & 2) == 0);
  }
};

// Focus pointers, as in walks/loopless.cpp, and like it aware that every other flip is of bit 0.
inline constexpr auto by_focus = [](auto /*isa*/, Ranks piece, const auto& step) GRAY_INLINE {
  const auto bits = static_cast<std::size_t>(bits_of(piece));
  if (bits == 0) return;
  Rank state = encode(piece.first);
  std::array<std::size_t, max_bits + 1> focus{};
  std::iota(focus.begin(), focus.end(), 0);
  const auto move = [&](std::size_t bit) GRAY_INLINE {
    focus[0] = 0;
    focus[bit] = focus[bit + 1];
    focus[bit + 1] = bit + 1;
    state ^= Rank{1} << bit;
    step(static_cast<int>(bit), (state >> bit & 1) != 0);
  };
  for (move(0); focus[0] != bits; move(0)) move(focus[0]);
};

// A half, the top bit, and the half's mirror image. The last levels recurse at compile time.
template <class Target, class Step>
void reflect(int bits, bool mirrored, const Step& step) {
  constexpr int unrolled = detail::unrolled_alone;
  if (bits == unrolled) {
    Target::run([&step, mirrored]() GRAY_INLINE { detail::flip_low<unrolled>(step, mirrored); });
  } else if (bits != 0) {
    reflect<Target>(bits - 1, false, step);
    Target::run([&step, bits, mirrored]() GRAY_INLINE { step(bits - 1, !mirrored); });
    reflect<Target>(bits - 1, true, step);
  }
}

inline constexpr auto by_reflection = [](auto isa, Ranks piece, const auto& step) GRAY_INLINE {
  reflect<decltype(isa)>(bits_of(piece), (piece.first & piece.size()) != 0, step);
};

// The search of walks/dfs.hpp goes a block ahead, and the loop follows the moves on its stack.
template <class Loop>
Answer by_search(const Loop& loop, Ranks ranks, const Instance::Progress& progress) {
  if (ranks.first != 0) throw Error("dfs cannot seek, so it starts at rank 0");
  require_search_memory(ranks.size());
  DepthFirstSearch search(bits_of(ranks));
  std::array<State, block_states> states{};
  const auto extend = [&](Ranks piece) {
    if (progress && piece.first != 0) progress(piece.first);
    if (ranks.size() > 1 && !search.extend({states.data(), piece.size()})) {
      throw Error("dfs found no closed walk");
    }
    return search.moves().data() + piece.first;
  };
  const auto order = [&](auto /*isa*/, Ranks piece, auto& enter, auto& flip,
                         auto& visit) GRAY_INLINE {
    // Out of line, so that the search is built as it is for its other rows.
    const std::uint8_t* const moves = Isa<LaneTarget::baseline>::run([&] { return extend(piece); });
    enter(states[0], ranks.size() - 1);
    visit();
    for (Rank i = 1; i < piece.size(); ++i) {
      flip(moves[i], states[i] > states[i - 1]);
      visit();
    }
  };
  return detail::in_one_lane(loop, ranks, std::min(restart_bits<Loop>(), block_bits), order);
}

template <class Loop>
Answer from_scratch(const Loop& loop, Ranks ranks) {
  const auto order = [](auto /*isa*/, Ranks piece, auto& enter, auto& /*flip*/, auto& visit)
                         GRAY_INLINE {
                           for (Rank low = 0; low < piece.size(); ++low) {
                             enter(lowest_state(piece) | low, 0);
                             visit();
                           }
                         };
  return detail::in_one_lane(loop, ranks, restart_bits<Loop>(), order);
}

// Counts the low bits from all clear to all set, as straight-line code.
template <int Bits, class Flip, class Visit>
GRAY_INLINE inline void count_low(Flip& flip, Visit& visit) {
  if constexpr (Bits == 0) {
    visit();
  } else {
    count_low<Bits - 1>(flip, visit);
#pragma GCC unroll 4
    for (int bit = 0; bit < Bits - 1; ++bit) flip(bit, false);
    flip(Bits - 1, true);
    count_low<Bits - 1>(flip, visit);
  }
}

// Counting takes two flips a state on average. It is unrolled as far as the walk that it rivals.
template <int Unrolled, class Flip, class Visit>
GRAY_INLINE inline void count_up(int bits, Flip& flip, Visit& visit) {
  if constexpr (Unrolled != 0) {
    if (bits < Unrolled) return count_up<0>(bits, flip, visit);
  }
  for (Rank run = 1;; ++run) {
    count_low<Unrolled>(flip, visit);
    if (run == state_count(bits - Unrolled)) return;
    const int carry = Unrolled + std::countr_zero(run);
#pragma GCC unroll 4
    for (int bit = 0; bit < Unrolled; ++bit) flip(bit, false);
    for (int bit = Unrolled; bit < carry; ++bit) flip(bit, false);
    flip(carry, true);
  }
}

template <class Loop>
Answer by_counting(const Loop& loop, Ranks ranks) {
  const auto order = [](auto /*isa*/, Ranks piece, auto& enter, auto& flip, auto& visit)
                         GRAY_INLINE {
                           enter(lowest_state(piece), 0);
                           count_up<detail::unrolled_alone>(bits_of(piece), flip, visit);
                         };
  return detail::in_one_lane(loop, ranks, restart_bits<Loop>(), order);
}

template <class Loop>
Answer by_counting_in_lanes(const Loop& loop, Ranks ranks) {
  const auto order = [](int bits, auto& flip, auto& visit)
                         GRAY_INLINE { count_up<detail::unrolled_in_lanes>(bits, flip, visit); };
  return detail::in_many_lanes(loop, ranks, order, [&] { return by_counting(loop, ranks); });
}

template <class Loop>
class InstanceOf final : public Instance {
 public:
  explicit InstanceOf(const Matrix& matrix) : loop_(matrix), ranks_(detail::all_ranks(loop_)) {}

  Ranks ranks() const override { return ranks_; }
  int lanes() const override { return lanes_used<Loop>(ranks_); }

  Answer run(Method::Id method, Ranks ranks, const Progress& progress) const override {
    detail::require_piece(loop_, ranks);
    switch (method) {
      case Method::reflect:
        return along_the_code(loop_, ranks, by_reflection);
      case Method::formula:
        return along_the_code(loop_, ranks, by_formula);
      case Method::ruler:
        return along_the_code(loop_, ranks, by_ruler);
      case Method::loopless:
        return along_the_code(loop_, ranks, by_focus);
      case Method::dfs:
        return by_search(loop_, ranks, progress);
      case Method::for_each_flip:
        return run_by_flips(loop_, ranks);
      case Method::simd:
        return run_in_lanes(loop_, ranks);
      case Method::openmp:
        return run_on_threads(loop_, ranks, available_threads());
      case Method::scratch:
        return from_scratch(loop_, ranks);
      case Method::binary:
        return by_counting(loop_, ranks);
      case Method::simd_binary:
        return by_counting_in_lanes(loop_, ranks);
    }
    throw Error("there is no such method");
  }

 private:
  Loop loop_;
  Ranks ranks_;
};

template <class Loop>
constexpr Workload workload_of(std::string_view name) {
  Workload workload{
      .name = name, .title = Loop::title, .example = Loop::example, .oracle = Loop::oracle};
  if constexpr (requires { Loop::tolerance; }) workload.tolerance = Loop::tolerance;
  workload.load = [](const Matrix& matrix) -> std::unique_ptr<Instance> {
    return std::make_unique<InstanceOf<Loop>>(matrix);
  };
  return workload;
}

}  // namespace gray::rivals

// The build names the workload for its file, so a copy needs no edit.
#define GRAY_WORKLOAD(Loop)                          \
  extern const gray::Workload GRAY_WORKLOAD_SYMBOL = \
      gray::rivals::workload_of<Loop>(GRAY_WORKLOAD_NAME)
