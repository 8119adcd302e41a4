// Finds a walk under any Rules: from a given start, to a given end, around forbidden states.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>

#include "gray/checker.hpp"

namespace gray {

/// The largest n with forbidden states: the search keeps several words for every state.
inline constexpr int max_forbidding_bits = 26;

using Seconds = std::chrono::duration<double>;
using WalkConsumer = std::function<void(std::span<const State>)>;

struct Outcome {
  enum class Answer { found, none, undecided };

  Answer answer;
  std::string reason{};  ///< Why there is no walk, or none is known.
};

/// Throws an Error if n is above max_forbidding_bits.
void require_forbidding_bits(int n);

/// If it finds a walk, it hands `consume` its states a batch at a time, with the closing one if the
/// rules ask for it; otherwise it never calls `consume`. The same rules always give the same walk.
/// The spelling gives n, and the look of states in reasons. Time in `consume` does not count.
/// Throws an Error if the rules contradict themselves, and Unavailable if memory is short.
Outcome solve(Spelling spelling, const Rules& rules, Seconds time_limit,
              const WalkConsumer& consume);

}  // namespace gray
