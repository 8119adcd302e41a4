// The solver against an exhaustive search that shares nothing with it, and on mazes of many shapes.
#include <unordered_set>

#include "gray/error.hpp"
#include "strategies/problems/mazes.hpp"

namespace gray::testing {
namespace {

// Tries every walk, remembering the positions that failed. For n up to 5.
class Oracle {
 public:
  Oracle(int n, Rules rules) : n_(n), rules_(std::move(rules)) {}

  bool has_walk() {
    std::uint64_t free = (std::uint64_t{1} << state_count(n_)) - 1;
    for (const State state : rules_.forbidden) free &= ~(std::uint64_t{1} << state);
    return extends(rules_.start, free & ~(std::uint64_t{1} << rules_.start));
  }

 private:
  // Free states that the walk could enter and not leave. Only the last may be one.
  int dead_ends(State head, std::uint64_t free) const {
    const std::uint64_t open = free | std::uint64_t{1} << head;
    int count = 0;
    for (; free != 0; free &= free - 1) {
      int neighbours = 0;
      for (int bit = 0; bit < n_; ++bit) {
        neighbours += static_cast<int>(open >> (std::countr_zero(free) ^ 1 << bit) & 1);
      }
      count += neighbours < 2;
    }
    return count;
  }

  bool extends(State head, std::uint64_t free) {
    if (free == 0) {
      if (rules_.end) return head == *rules_.end;
      return !rules_.closed || std::popcount(head ^ rules_.start) == 1;
    }
    if (head == rules_.end || dead_ends(head, free) > 1) return false;
    if (!failed_.insert(free * 32 + head).second) return false;
    for (int bit = 0; bit < n_; ++bit) {
      const State to = head ^ (1U << bit);
      if ((free >> to & 1) && extends(to, free ^ std::uint64_t{1} << to)) return true;
    }
    return false;
  }

  int n_;
  Rules rules_;
  std::unordered_set<std::uint64_t> failed_;
};

bool compare_with_oracle(int n, const Rules& rules) {
  const bool exists = Oracle(n, rules).has_walk();
  EXPECT_EQ(solve_and_check(n, rules).answer, exists ? Answer::found : Answer::none)
      << "n " << n << " from " << rules.start << " to " << ::testing::PrintToString(rules.end)
      << " closed " << rules.closed << " without " << ::testing::PrintToString(rules.forbidden);
  return exists;
}

void expect_none(int n, const Rules& rules, const std::string& reason) {
  const Outcome outcome = solve_and_check(n, rules);
  EXPECT_EQ(outcome.answer, Answer::none);
  EXPECT_NE(outcome.reason.find(reason), std::string::npos) << outcome.reason;
}

TEST(Solve, AgreesWithTheOracleOnEveryCaseUpToThreeBits) {
  for (int n = 1; n <= 3; ++n) {
    for (unsigned set = 0; set < 1U << state_count(n); ++set) {
      const auto forbidden = states_where(n, [set](State state) { return set >> state & 1; });
      const auto free = states_where(n, [set](State state) { return ~set >> state & 1; });
      for (const State start : free) {
        compare_with_oracle(n, {start, true, {}, forbidden});
        compare_with_oracle(n, {start, false, {}, forbidden});
        for (const State end : free) compare_with_oracle(n, {start, false, end, forbidden});
      }
    }
  }
}

TEST(Solve, AgreesWithTheOracleOnSeededCases) {
  Random random(1);
  for (const int n : {4, 5}) {
    constexpr int cases = 3000;
    int found = 0;
    for (int i = 0; i < cases; ++i) {
      const Rank flips = state_count(n) / 4 + random() % (state_count(n) * 3 / 4);
      found += compare_with_oracle(n, balanced_rules(n, flips, static_cast<Ending>(i % 3), random));
    }
    EXPECT_GT(found, cases / 5);
    EXPECT_LT(found, cases * 4 / 5);
  }
}

TEST(Solve, JoinsAnyEndsOfOppositeParityInTheWholeCube) {
  Random random(2);
  for (int n = 1; n <= 16; ++n) {
    for (int i = 0; i < 12; ++i) {
      const auto start = static_cast<State>(random() & state_mask(n));
      const auto end = static_cast<State>(i == 0 ? ~start : random()) & state_mask(n);
      EXPECT_EQ(solve_and_check(n, {.start = start, .end = end}).answer,
                std::popcount(start ^ end) % 2 == 1 ? Answer::found : Answer::none);
    }
    EXPECT_EQ(solve_and_check(n, {.start = state_mask(n)}).answer, Answer::found);
  }
}

TEST(Solve, FindsWalksAroundScatteredStates) {
  Random random(3);
  for (const Rank forbidden : {2, 101, 1500}) {
    for (const Ending ending : {Ending::closed, Ending::loose, Ending::given}) {
      const Rules rules = balanced_rules(14, state_count(14) - 1 - forbidden, ending, random);
      EXPECT_EQ(solve_and_check(14, rules).answer, Answer::found) << forbidden;
    }
  }
}

TEST(Solve, FindsPlantedWalks) {
  Random random(4);
  for (int i = 0; i < 120; ++i) {
    const int n = 6 + i % 5;
    const Rules rules = planted_rules(n, 2 + random() % (state_count(n) / 2), i % 2 == 0, random);
    EXPECT_EQ(solve_and_check(n, rules).answer, Answer::found) << i;
  }
}

TEST(Solve, FindsTheMiddleLevelsCycle) {
  for (int n = 3; n <= 13; n += 2) {
    EXPECT_EQ(solve_and_check(n, middle_levels(n)).answer, Answer::found) << n;
  }
}

TEST(Solve, SaysWhyThereIsNoWalk) {
  expect_none(3, {.start = 2, .end = 1}, "OXO and OOX differ in 2 bits");
  expect_none(3, {.forbidden = {7}}, "as many of each; 4 even and 3 odd");
  expect_none(3, {.closed = false, .forbidden = {3}}, "one more even than odd; 3 even and 4 odd");
  expect_none(3, {.end = 0, .forbidden = {7}}, "the start and the end are the same");
  expect_none(1, {.forbidden = {1}}, "only the start is free");
  expect_none(3, {.forbidden = {1, 2, 5, 6}}, "OOO has only one free neighbour");
  expect_none(4, {.forbidden = {4, 5, 6, 7, 8, 9, 10, 11}}, "cut XXOO off from the start");
}

// Mazes that no short proof settles are rare: these came from 150,000 seeded ones.
TEST(Solve, RefutesBySearchWhatNoShortProofSettles) {
  for (const Rules& rules :
       {Rules{26, false, {}, {0, 1, 4, 10, 11, 12, 14, 15, 16, 17, 19, 22, 23, 30}},
        Rules{23, false, 21, {5, 7, 10, 11, 20, 22, 24, 26, 29, 31}},
        Rules{3, false, 1, {0, 2, 5, 7, 11, 16, 17, 24, 29, 31}}}) {
    EXPECT_FALSE(Oracle(5, rules).has_walk());
    expect_none(5, rules, "an exhaustive search");
  }
}

TEST(Solve, SeesBottlenecksInLargeMazes) {
  for (const int n : {8, 18}) {
    const State between = State{1} << (n - 2);
    expect_none(n, bridged(n, {}), "off from the start");
    const Rules two_ways = bridged(n, {between + 5, 2 * between + 7});
    EXPECT_EQ(solve_and_check(n, two_ways).answer, Answer::found);
    Rules one_way = bridged(n, {between + 3});
    one_way.start = 1;
    one_way.end = 2;
    expect_none(n, one_way, "the only way to");
  }
}

TEST(Solve, GivesUpWhenTimeRunsOut) {
  EXPECT_EQ(solve_and_check(18, {.forbidden = {1, 6}}, Seconds(0)).answer, Answer::undecided);
  EXPECT_EQ(solve_and_check(18, {.end = 7}, Seconds(0)).answer, Answer::found);  // needs no search
}

TEST(Solve, TakesForbiddenStatesInAnyOrderAndRepeated) {
  EXPECT_EQ(solve_and_check(4, {.forbidden = {15, 1, 15, 1}}).answer, Answer::found);
}

TEST(Solve, RefusesContradictionsAndTooManyBits) {
  const auto ignore = [](std::span<const State> /*states*/) {};
  EXPECT_THROW(solve({3}, {.forbidden = {0}}, Seconds(1), ignore), Error);
  EXPECT_THROW(solve({3}, {.end = 8}, Seconds(1), ignore), Error);
  EXPECT_THROW(solve({max_forbidding_bits + 1}, {.forbidden = {1, 3}}, Seconds(1), ignore), Error);
}

}  // namespace
}  // namespace gray::testing
