// What every way of running a loop shares. A driver cuts the ranks into pieces, and calls the
// loop's run() for each. run() passes its three callbacks to a Walk, which hands them to an
// *order*.
//
// An order decides in which sequence the states of a piece are met. It is a function
// `bool order(target, piece, callbacks)`, which returns false if the loop asked to stop. The target
// is the instruction set, as an Isa<...>.
#pragma once

#include <stdexcept>

#include "gray/core.hpp"
#include "gray/loop/origin.hpp"

namespace gray {

/// What a loop's `visit` may return. One that returns nothing always goes on.
enum class Flow { go_on, stop };

namespace detail {

// One run() takes at most 2^restart_bits steps. The next starts from nothing, and so sheds whatever
// rounding has built up.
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

// The 2^k states of a piece agree in all but their low k bits. This is the one with those clear.
constexpr State64 lowest_state(Ranks ranks) { return encode(ranks.first) & ~(ranks.size() - 1); }

template <class Loop>
Ranks all_ranks(const Loop& loop) {
  if (loop.bits() >= 0 && loop.bits() <= max_loop_bits) return {0, state_count(loop.bits())};
  throw std::out_of_range("gray: a loop must have from 0 to 63 bits");
}

template <class Loop>
void require_piece(const Loop& loop, Ranks ranks) {
  const bool aligned = std::has_single_bit(ranks.size()) && ranks.first % ranks.size() == 0;
  if (aligned && ranks.first < ranks.end && ranks.end <= all_ranks(loop).end) return;
  throw std::out_of_range("gray: a loop's ranks must be 2^k of its own, from a multiple of 2^k");
}

/// The start, flip and visit of one run, in the form in which orders call them.
template <class V, class Start, class Flip, class Visit>
struct Callbacks {
  static constexpr int lane_bits = Origin<V>::lane_bits;
  static constexpr bool takes_64_bits = !std::is_invocable_v<Start&, Origin<V>>;

  Start& on_start;
  Flip& on_flip;
  Visit& on_visit;

  GRAY_INLINE void start(State64 first, int lane_bit = 0) const {
    using Bits = std::conditional_t<takes_64_bits, State64, State>;
    on_start(Origin<V, Bits>{static_cast<Bits>(first), lane_bit});
  }

  /// Brings one lane to any state. A loop must start with the bits that may flip still clear, so
  /// those of them that the state has are set by flips.
  GRAY_INLINE void start_at(State64 state, State64 may_flip) const {
    start(state & ~may_flip);
    for (State64 rest = state & may_flip; rest != 0; rest &= rest - 1) {
      on_flip(std::countr_zero(rest), true);
    }
  }

  GRAY_INLINE void flip(int bit, bool on) const { on_flip(bit, on); }

  /// Returns whether to go on.
  GRAY_INLINE bool visit() const {
    if constexpr (std::is_same_v<std::invoke_result_t<Visit&>, Flow>) {
      return on_visit() == Flow::go_on;
    } else {
      on_visit();
      return true;
    }
  }

  /// One step of a walk: a flip, and a visit to the new state. Returns whether to go on.
  GRAY_INLINE bool operator()(int bit, bool on) const {
    on_flip(bit, on);
    return visit();
  }
};

template <class F>
concept ReturnsBool = std::is_same_v < std::invoke_result_t<F&>,
bool > ;

/// The `walk` that a loop's run() is given.
template <class V, class Target, class Order>
struct Walk {
  const Order& order;
  Ranks piece;
  int loop_bits;
  bool& stopped;

  template <class Start, class Flip, class Visit>
  GRAY_INLINE void operator()(Start&& start, Flip&& flip, Visit&& visit) const {
    follow_order(start, flip, visit);
  }

  template <class Start, class Flip, ReturnsBool Visit>
  [[deprecated("a bool from visit() is ignored; to stop the loop, return gray::Flow::stop")]]  //
  GRAY_INLINE void
  operator()(Start&& start, Flip&& flip, Visit&& visit) const {
    follow_order(start, flip, visit);
  }

  template <class Start, class Flip, class Visit>
  GRAY_INLINE void follow_order(Start& start, Flip& flip, Visit& visit) const {
    const Callbacks<V, Start, Flip, Visit> callbacks{start, flip, visit};
    if (!callbacks.takes_64_bits && loop_bits > max_bits) {
      throw std::out_of_range("gray: for more than 32 bits, `start` must take a gray::Origin64");
    }
    stopped = !order(Target(), piece, callbacks);
  }
};

template <class Result>
struct Outcome {
  Result result;
  bool stopped;  ///< The result then leaves out all that comes after the state that stopped it.
};

template <class Loop, class Result>
Outcome<Result> merge_outcomes(Outcome<Result> earlier, Outcome<Result> later) {
  if (earlier.stopped) return earlier;
  return {Loop::merge(std::move(earlier.result), std::move(later.result)), later.stopped};
}

/// Merges `run(piece)`, in order, over pieces of at most 2^most_bits ranks, until one stops.
template <class Loop, class Run>
auto in_pieces(Ranks ranks, int most_bits, const Run& run) {
  const Rank size = std::min(ranks.size(), state_count(most_bits));
  auto outcome = run(Ranks{ranks.first, ranks.first + size});
  for (Rank first = ranks.first + size; first != ranks.end && !outcome.stopped; first += size) {
    outcome = merge_outcomes<Loop>(std::move(outcome), run(Ranks{first, first + size}));
  }
  return outcome;
}

/// Calls the loop's run() for each piece, compiled for the target and with V as its numbers.
template <class V, class Target, class Loop, class Order>
auto run_as(const Loop& loop, Ranks ranks, int most_bits, const Order& order) {
  require_piece(loop, ranks);
  const auto run_piece = [&](Ranks piece) {
    bool stopped = false;
    const Walk<V, Target, Order> walk{order, piece, static_cast<int>(loop.bits()), stopped};
    auto result = Target::run([&]() GRAY_INLINE { return loop.template run<V>(walk); });
    return Outcome<decltype(result)>{std::move(result), stopped};
  };
  return in_pieces<Loop>(ranks, most_bits, run_piece);
}

/// Runs the loop on plain numbers. It is built for the same instruction sets as a loop in lanes,
/// so that the compiler has what -march=native would give it.
template <class Loop, class Order>
auto in_one_lane(const Loop& loop, Ranks ranks, const Order& order,
                 int most_bits = restart_bits<Loop>()) {
  return with_isa([&]<class Target>(Target /*isa*/) {
    return run_as<typename Loop::Number, Target>(loop, ranks, most_bits, order);
  });
}

/// Runs the loop on the widest vectors that the CPU has. Where the ranks would not fill the lanes,
/// it runs in one lane, following `one_lane_order`.
template <class Loop, class Order, class OneLaneOrder>
auto in_many_lanes(const Loop& loop, Ranks ranks, const Order& order,
                   const OneLaneOrder& one_lane_order) {
  constexpr bool supported = LaneNumber<typename Loop::Number>;
  static_assert(supported,
                "gray: to run in lanes, a loop's Number must be a built-in integer or "
                "floating-point type other than bool. Keep a complex number or a struct as "
                "several variables of type V, or use gray::run_by_flips.");
  if constexpr (supported) {
    return with_isa([&]<class Target>(Target /*isa*/) {
      using V = LanesFor<Loop, Target>;
      if (ranks.size() < V::count) return in_one_lane(loop, ranks, one_lane_order);
      // Each step covers 2^lane_bits states, so a piece can be that much larger.
      const int most_bits = restart_bits<Loop>() + Origin<V>::lane_bits;
      return run_as<V, Target>(loop, ranks, most_bits, order);
    });
  } else {
    return in_one_lane(loop, ranks, one_lane_order);  // so that no second error follows
  }
}

/// Starts the lanes on a piece, whose top bits number them. Returns how many bits are left to walk.
template <class Callbacks>
GRAY_INLINE inline int start_lanes(Ranks piece, const Callbacks& callbacks) {
  const int walked_bits = bits_of(piece) - Callbacks::lane_bits;
  callbacks.start(lowest_state(piece), walked_bits);
  return walked_bits;
}

}  // namespace detail
}  // namespace gray
