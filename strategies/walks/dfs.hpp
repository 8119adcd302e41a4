// dfs: depth-first search for a closed walk, trying the lowest bit first.
//
// Invariant: the stack holds the moves from the start to the current state, and the bitmap marks
// exactly the states on that path. At a dead end, or at a full path that does not close, the last
// move is undone and the next bit is tried. On the whole cube that never happens: the greedy path
// is the reflected code. The search does not know so, and with states blocked it does backtrack.
// Memory: a bit a state and a byte a move, 1.125 GiB at n=30.
#pragma once

#include <bit>

#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "gray/strategy.hpp"

namespace gray {

class DepthFirstSearch {
 public:
  /// Searches from state 0, around the `blocked` states, which are distinct and not 0.
  explicit DepthFirstSearch(int n, std::span<const State> blocked = {})
      : n_(n),
        length_(state_count(n) - blocked.size()),
        visited_(round_up(state_count(n), 64) / 8),
        moves_(length_) {
    for (const State state : blocked) word_of(state) |= bit_of(state);
  }

  /// Searches on until the path has grown by block.size() states, which it stores there.
  /// Returns false if there is no closed walk.
  bool extend(std::span<State> block) {
    // Locals, because a byte store to the stack could alias any member.
    const int n = n_;
    const bool completes = depth_ + block.size() == length_;
    std::uint8_t* const moves = moves_.as<std::uint8_t>().data() + depth_;
    std::uint64_t* const words = visited_.as<std::uint64_t>().data();
    State state = state_;
    std::size_t depth = 0;
    // The low six bits move within one word of the bitmap, so that word stays in a register.
    std::uint64_t word = words[state / 64];
    if (depth_ == 0) {
      word |= bit_of(state);
      block[depth++] = state;
    }

    int bit = 0;
    while (depth < block.size() || (completes && !std::has_single_bit(state))) {
      const auto is_visited = [&](State next) {
        return ((bit < 6 ? word : words[next / 64]) & bit_of(next)) != 0;
      };
      const auto flip = [&] {
        if (bit >= 6) words[state / 64] = word;
        state ^= State{1} << bit;
        if (bit >= 6) word = words[state / 64];
      };
      while (bit < n && is_visited(state ^ (State{1} << bit))) ++bit;

      if (bit < n) [[likely]] {
        flip();
        word |= bit_of(state);
        moves[depth] = static_cast<std::uint8_t>(bit);
        block[depth++] = state;
        bit = 0;
      } else {
        if (depth_ + depth == 1) return false;
        if (depth == 0) throw Error("dfs would have to undo a state that is already output");
        word &= ~bit_of(state);
        bit = moves[--depth];
        flip();
        ++bit;
        ++undone_;
      }
    }
    words[state / 64] = word;
    state_ = state;
    depth_ += depth;
    return true;
  }

  std::uint64_t undone() const { return undone_; }

 private:
  static std::uint64_t bit_of(State state) { return std::uint64_t{1} << (state % 64); }
  std::uint64_t& word_of(State state) { return visited_.as<std::uint64_t>()[state / 64]; }

  int n_;
  Rank length_;  // states in a full path
  Pages visited_;
  Pages moves_;  // moves_[i] is the bit whose flip led to the path's state i
  State state_ = 0;
  Rank depth_ = 0;  // states on the path
  std::uint64_t undone_ = 0;
};

}  // namespace gray
