// Rules of many shapes for the solver, and a way to run it that checks whatever walk comes out.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <random>

#include "gray/solve.hpp"
#include "support.hpp"

namespace gray::testing {

using Answer = Outcome::Answer;
using Random = std::mt19937;

inline Outcome solve_and_check(int n, const Rules& rules, Seconds limit = Seconds(60)) {
  Checker checker({n}, rules);
  bool printed = false;
  std::optional<Fault> fault;
  Outcome outcome = solve({n}, rules, limit, [&](std::span<const State> states) {
    printed = true;
    if (!fault) fault = checker.add(states);
  });
  EXPECT_EQ(printed, outcome.answer == Answer::found);
  EXPECT_EQ(printed, outcome.reason.empty());
  EXPECT_EQ(fault ? fault->reason : "", "");
  EXPECT_EQ(printed ? checker.finish().value_or("") : "", "");
  return outcome;
}

template <class Test>
std::vector<State> states_where(int n, Test test) {
  std::vector<State> chosen;
  for (State state = 0; state < state_count(n); ++state) {
    if (test(state)) chosen.push_back(state);
  }
  return chosen;
}

enum class Ending { closed, loose, given };

/// Keeps `flips` + 1 random states whose parities suit a walk, so that counting settles nothing.
inline Rules balanced_rules(int n, Rank flips, Ending ending, Random& random) {
  std::vector<State> order(state_count(n));
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  std::array<std::vector<State>, 2> sides;
  for (const State state : order) sides[std::popcount(state ^ order[0]) % 2].push_back(state);
  Rules rules{.start = order[0], .closed = ending == Ending::closed};
  if (rules.closed) flips |= 1;
  if (ending == Ending::given) rules.end = sides[flips % 2][flips / 2];
  for (Rank i = flips + 1; i < order.size(); ++i) rules.forbidden.push_back(sides[i % 2][i / 2]);
  return rules;
}

/// Frees only the states of a random self-avoiding walk, so there is sure to be a solution.
inline Rules planted_rules(int n, Rank most, bool with_end, Random& random) {
  std::vector<bool> used(state_count(n));
  State head = 0;
  used[head] = true;
  for (Rank length = 1, tries = 0; length < most && tries < 200; ++tries) {
    const State to = head ^ (1U << random() % n);
    if (used[to]) continue;
    used[head = to] = true;
    ++length;
    tries = 0;
  }
  return {.closed = false,
          .end = with_end ? std::optional(head) : std::nullopt,
          .forbidden = states_where(n, [&](State state) { return !used[state]; })};
}

/// The two middle levels of an odd cube always have a cycle, and hold no square.
inline Rules middle_levels(int n) {
  const auto outer = [n](State state) { return std::abs(2 * std::popcount(state) - n) != 1; };
  return {.start = state_mask(n / 2), .forbidden = states_where(n, outer)};
}

/// Two subcubes, whose top bits are 00 and 11, and a few states with 01 or 10 between them.
inline Rules bridged(int n, const std::vector<State>& bridges) {
  return {.forbidden = states_where(n, [&](State state) {
            return std::popcount(state >> (n - 2)) == 1 &&
                   std::count(bridges.begin(), bridges.end(), state) == 0;
          })};
}

}  // namespace gray::testing
