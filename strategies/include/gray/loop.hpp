// Runs a loop over all 2^n states: a flip at a time, in vector lanes, or in lanes on every thread.
//
// A loop is a class like this one, written once for all of them:
//
//   using Number = ...;                            the type in a lane
//   int bits() const;                              n, from 0 to 32
//   template <class V> Result run(auto walk) const;   V is Number, or Lanes of it
//   static Result merge(Result earlier, const Result& later);
//
// run() declares its state, calls `walk(start, flip, visit)` once, and returns what it found:
//
//   start(Origin<V>)   makes the state from nothing, with every bit that will flip still clear.
//                      Once a bit has flipped, it is not called again.
//   flip(bit, on)      updates the state for one bit, which is the same in all lanes.
//   visit()            looks at the state.
//
// It may also declare `static constexpr int restart_bits`, to have a fresh run() at least every
// 2^restart_bits steps, which ends the drift of floating-point updates; and `vectors` for V.
#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include "gray/core.hpp"
#include "gray/lanes.hpp"
#include "gray/state.hpp"
#include "gray/threads.hpp"

namespace gray {

/// The states from which the lanes set out. They rise with the lane's number.
template <class V>
struct Origin {
  using Number = typename LaneArray<V>::value_type;

  static constexpr int lane_bits = std::countr_zero(unsigned{lane_count<V>});

  State first = 0;
  int lane_bit = 0;  ///< The lowest of the bits that hold the lane's number.

  State state(int lane) const { return first | static_cast<State>(lane) << lane_bit; }

  /// The bits that all lanes share, and the others. A lone lane has no others.
  Origin<Number> shared() const { return {first}; }
  Origin own() const { return {0, lane_bit}; }

  /// `f(state)` in each lane.
  template <class F>
  GRAY_INLINE V each(const F& f) const {
    LaneArray<V> lanes;
    for (int lane = 0; lane < lane_count<V>; ++lane) lanes[lane] = f(state(lane));
    return from_lanes<V>(lanes);
  }

  /// In each lane, the sum of `terms[bit]` over the bits set in its state. Quicker than each().
  GRAY_LEAF V sum(std::span<const Number> terms) const {
    LaneArray<V> lanes;
    lanes[0] = 0;
    for (State rest = first; rest != 0; rest &= rest - 1) lanes[0] += terms[std::countr_zero(rest)];
#pragma GCC unroll 8
    for (int bit = 0; bit < lane_bits; ++bit) {
      const Number term = terms[lane_bit + bit];
      for (int lane = 0; lane < 1 << bit; ++lane) lanes[(1 << bit) + lane] = lanes[lane] + term;
    }
    return from_lanes<V>(lanes);
  }
};

namespace detail {

// How many low bits are unrolled. A step in lanes is long, and hides the loop around it.
inline constexpr int unrolled_alone = 4;
inline constexpr int unrolled_in_lanes = 2;

template <class Loop>
constexpr int restart_bits() {
  constexpr int most = 30;  // so that a count fits a 32-bit lane
  if constexpr (requires { Loop::restart_bits; }) return std::min(Loop::restart_bits, most);
  return most;
}

template <class Loop>
constexpr int vectors() {
  if constexpr (requires { Loop::vectors; }) return Loop::vectors;
  return 8;
}

template <class Loop, class Target>
using LanesFor = Lanes<typename Loop::Number, Target, vectors<Loop>()>;

constexpr int bits_of(Ranks ranks) { return std::countr_zero(ranks.size()); }

// The states at those ranks are all that share this one's bits from bits_of(ranks) up.
constexpr State lowest_state(Ranks ranks) {
  return static_cast<State>(encode(ranks.first) & ~(ranks.size() - 1));
}

template <class Loop>
Ranks all_ranks(const Loop& loop) {
  require_width(loop.bits(), max_bits);
  return {0, state_count(loop.bits())};
}

template <class Loop>
void require_piece(const Loop& loop, Ranks ranks) {
  const bool aligned = std::has_single_bit(ranks.size()) && ranks.first % ranks.size() == 0;
  if (aligned && ranks.first < ranks.end && ranks.end <= all_ranks(loop).end) return;
  throw std::out_of_range("gray: a loop's ranks must be 2^k of its own, from a multiple of 2^k");
}

// Merges `run(piece)`, in order, over pieces of at most 2^most_bits ranks.
template <class Loop, class Run>
auto in_runs(const Loop& loop, Ranks ranks, int most_bits, const Run& run) {
  require_piece(loop, ranks);
  const Rank size = std::min(ranks.size(), state_count(most_bits));
  auto result = run(Ranks{ranks.first, ranks.first + size});
  for (Rank first = ranks.first + size; first != ranks.end; first += size) {
    result = Loop::merge(std::move(result), run(Ranks{first, first + size}));
  }
  return result;
}

// Runs the loop on plain numbers. `order(piece, enter, flip, visit)` leads it through a piece;
// `enter(state, flipping)` starts it at any state, given the bits that may flip from there.
// It is built for AVX2 too, so that the compiler has what -march=native would give it.
template <class Loop, class Order>
auto in_one_lane(const Loop& loop, Ranks ranks, int most_bits, const Order& order) {
  using Number = typename Loop::Number;
  return with_isa<LaneTarget::avx2>([&]<class Target>(Target /*isa*/) {
    return in_runs(loop, ranks, most_bits, [&](Ranks piece) {
      const auto walk = [&](auto&& start, auto&& flip, auto&& visit) GRAY_INLINE {
        const auto enter = [&](Rank state, Rank flipping) GRAY_INLINE {
          start(Origin<Number>{static_cast<State>(state & ~flipping)});
          for (Rank rest = state & flipping; rest != 0; rest &= rest - 1) {
            flip(std::countr_zero(rest), true);
          }
        };
        order(Target(), piece, enter, flip, visit);
      };
      return Target::run([&]() GRAY_INLINE { return loop.template run<Number>(walk); });
    });
  });
}

// What for_each_flip<unrolled_in_lanes> does. That one is always_inline, which GCC's flatten does
// not see through in time to take in the target's own functions.
template <class Step>
GRAY_INLINE inline void flip_in_lanes(int bits, const Step& step) {
  for (Rank rank = 0; bits != 0;) {
    step(0, true);
    if (bits == 1) return;
    step(1, (rank & 4) == 0);
    step(0, false);
    rank += 4;
    if (rank == state_count(bits)) return;
    const int bit = 2 + std::countr_zero(rank / 4);
    step(bit, (rank >> bit & 2) == 0);
  }
}

// The top bits of a piece number the lanes. `order(bits, flip, visit)` walks the others from 0.
template <class Loop, class Order, class Narrow>
auto in_many_lanes(const Loop& loop, Ranks ranks, const Order& order, const Narrow& too_few) {
  return with_isa([&]<class Target>(Target /*isa*/) {
    using V = LanesFor<Loop, Target>;
    constexpr int lane_bits = Origin<V>::lane_bits;
    if (ranks.size() < V::count) return too_few();
    return in_runs(loop, ranks, restart_bits<Loop>() + lane_bits, [&](Ranks piece) {
      const auto walk = [&](auto&& start, auto&& flip, auto&& visit) GRAY_INLINE {
        const int bits = bits_of(piece) - lane_bits;
        start(Origin<V>{lowest_state(piece), bits});
        order(bits, flip, visit);
      };
      return Target::run([&]() GRAY_INLINE { return loop.template run<V>(walk); });
    });
  });
}

}  // namespace detail

/// One state at a time, by for_each_flip. `ranks` are 2^k in number, from a multiple of 2^k.
template <class Loop>
auto run_by_flips(const Loop& loop, Ranks ranks) {
  const auto order = [](auto /*isa*/, Ranks piece, auto& enter, auto& flip, auto& visit)
                         GRAY_INLINE {
                           const auto start = [&](Rank state) GRAY_INLINE {
                             enter(state, piece.size() - 1);
                             visit();
                           };
                           for_each_flip<detail::unrolled_alone>(piece.first, piece.end, start,
                                                                 [&](int bit, bool on) GRAY_INLINE {
                                                                   flip(bit, on);
                                                                   visit();
                                                                 });
                         };
  return detail::in_one_lane(loop, ranks, detail::restart_bits<Loop>(), order);
}

/// How many states run_in_lanes takes at a step. Where `ranks` would not fill the lanes, one.
template <class Loop>
int lanes_used(Ranks ranks) {
  const int count =
      with_isa([]<class Target>(Target) { return detail::LanesFor<Loop, Target>::count; });
  return ranks.size() < static_cast<Rank>(count) ? 1 : count;
}

/// A walk of its own in each lane, on the widest vectors that the CPU has.
template <class Loop>
auto run_in_lanes(const Loop& loop, Ranks ranks) {
  const auto order = [](int bits, auto& flip, auto& visit) GRAY_INLINE {
    visit();
    detail::flip_in_lanes(bits, [&](int bit, bool on) GRAY_INLINE {
      flip(bit, on);
      visit();
    });
  };
  return detail::in_many_lanes(loop, ranks, order, [&] { return run_by_flips(loop, ranks); });
}

/// Merges `run(piece)` over pieces of `ranks`, which threads take as they come free. The pieces and
/// the order of merging depend on `ranks` alone, so any number of threads gives the same answer.
template <class Run, class Merge>
auto merge_pieces(Ranks ranks, int threads, const Run& run, const Merge& merge) {
  // Pieces are long enough to hide a fresh start, unless there would be too few to share out.
  const Rank size = ranks.end > ranks.first ? ranks.size() : 0;
  const Rank count = std::max(std::clamp<Rank>(size >> 8, 1, 16), std::min<Rank>(size >> 21, 1024));
  const auto border = [&](Rank i) {
    return ranks.first + size / count * i + std::min(i, size % count);
  };
  std::vector<std::optional<std::decay_t<decltype(run(ranks))>>> results(count);
  deal_to_threads(count, threads, [&](Rank i) {
    results[i] = run(Ranks{border(i), border(i + 1)});
  });
  auto result = std::move(*results[0]);
  for (Rank i = 1; i < count; ++i) result = merge(std::move(result), std::move(*results[i]));
  return result;
}

/// run_in_lanes, on that many threads.
template <class Loop>
auto run_on_threads(const Loop& loop, Ranks ranks, int threads) {
  detail::require_piece(loop, ranks);
  const auto run = [&loop](Ranks piece) { return run_in_lanes(loop, piece); };
  return merge_pieces(ranks, threads, run, Loop::merge);
}

template <class Loop>
auto run_by_flips(const Loop& loop) {
  return run_by_flips(loop, detail::all_ranks(loop));
}

template <class Loop>
auto run_in_lanes(const Loop& loop) {
  return run_in_lanes(loop, detail::all_ranks(loop));
}

template <class Loop>
auto run_on_threads(const Loop& loop, int threads = available_threads()) {
  return run_on_threads(loop, detail::all_ranks(loop), threads);
}

}  // namespace gray
