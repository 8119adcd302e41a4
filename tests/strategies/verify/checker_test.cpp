// The checker is everything else's oracle, so it is tested against counts and a naive judge.
#include "gray/checker.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>
#include <set>

#include "gray/error.hpp"
#include "support.hpp"

namespace gray::testing {
namespace {

// The index of the first bad state; the size if the walk stops short; nothing if it is valid.
std::optional<std::size_t> first_bad(int n, const Rules& rules, std::span<const State> walk,
                                     std::size_t batch = 1000) {
  Checker checker({n}, rules);
  for (std::size_t done = 0; done < walk.size(); done += batch) {
    const auto fault = checker.add(walk.subspan(done, std::min(batch, walk.size() - done)));
    if (fault) return done + fault->index;
  }
  return checker.finish() ? std::optional(walk.size()) : std::nullopt;
}

std::optional<std::size_t> naive_first_bad(int n, const std::vector<State>& walk) {
  std::set<State> seen;
  for (std::size_t i = 0; i < walk.size(); ++i) {
    const bool at_start = i == 0 || i == state_count(n);
    if (i > state_count(n) || walk[i] >= state_count(n)) return i;
    if (i > 0 && std::popcount(walk[i] ^ walk[i - 1]) != 1) return i;
    if (seen.insert(walk[i]).second ? at_start && walk[i] != 0 : !at_start || walk[i] != 0)
      return i;
  }
  return walk.size() == state_count(n) + 1 ? std::nullopt : std::optional(walk.size());
}

TEST(Checker, AcceptsAsManyOrdersOfThe3CubeAsOeisCounts) {
  std::vector<State> order(9);
  std::iota(order.begin(), order.end() - 1, 0);
  int closed = 0;
  int open = 0;
  do {
    closed += first_bad(3, {}, order) ? 0 : 1;
    open += first_bad(3, {.closed = false}, std::span(order).first(8)) ? 0 : 1;
  } while (std::next_permutation(order.begin() + 1, order.end() - 1));
  EXPECT_EQ(closed, 12);  // A003042
  EXPECT_EQ(open, 18);    // A003043
}

TEST(Checker, FindsTheSameFirstFaultAsANaiveJudge) {
  std::mt19937_64 random(4);
  for (int round = 0; round < 5000; ++round) {
    const auto n = static_cast<int>(1 + random() % 8);
    std::vector<State> walk;
    for (Rank rank = 0; rank <= state_count(n); ++rank) walk.push_back(square_wave_state(rank, n));
    const auto turn = static_cast<int>(random() % n);  // any bit may be the one that flips most
    for (State& state : walk) state = (state << turn | state >> (n - turn)) & state_mask(n);
    const auto at = walk.begin() + static_cast<std::ptrdiff_t>(random() % walk.size());
    const State flipped = *at ^ State { 1 } << random() % (n + 1);
    if (round % 4 == 0) *at = flipped;
    if (round % 4 == 1) walk.insert(at + 1, flipped);
    if (round % 4 == 2) walk.erase(at);
    ASSERT_EQ(first_bad(n, {}, walk, 1 + random() % 70), naive_first_bad(n, walk)) << round;
  }
}

TEST(Checker, FindsAFaultInAWholeWordOfItsBitmapOnEveryTarget) {
  std::mt19937_64 random(13);
  on_each_target(true, [&random] {
    constexpr int n = 9;
    for (int round = 0; round < 400; ++round) {
      std::vector<State> walk;
      for (Rank rank = 0; rank <= state_count(n); ++rank) {
        const std::string letters = letters_of(square_wave_state(rank, n),
                                               {n, Format::bits, static_cast<Order>(round % 2)});
        walk.push_back(std::stoi(letters, nullptr, 2));
      }
      const std::size_t at = 2 + random() % 400;
      if (round % 5 == 0) std::swap(walk[at], walk[at + 1 + random() % 4]);
      if (round % 5 == 1) walk[at] = walk[at - 2];  // every step may still be one flip
      if (round % 5 == 2) walk[at] ^= State{1} << random() % max_bits;
      if (round % 5 == 3) std::copy(&walk[0], &walk[256], &walk[256]);  // whole words again
      ASSERT_EQ(first_bad(n, {}, walk), naive_first_bad(n, walk)) << round;
    }
  });
}

TEST(Checker, HoldsAWalkToItsStartEndAndForbiddenStates) {
  const std::vector<State> walk{1, 0, 2, 3};
  EXPECT_EQ(first_bad(2, {.start = 1, .end = 3}, walk), std::nullopt);
  EXPECT_EQ(first_bad(2, {.start = 0, .end = 3}, walk), 0U);
  EXPECT_EQ(first_bad(2, {.start = 1, .end = 0}, walk), 3U);
  EXPECT_EQ(first_bad(3, {.start = 1, .end = 3, .forbidden = {4, 5, 6, 7, 7}}, walk), std::nullopt);
  EXPECT_EQ(first_bad(3, {.start = 1, .closed = false, .forbidden = {2}}, walk), 2U);
  EXPECT_EQ(first_bad(3, {.forbidden = {1, 6}}, std::vector<State>{0, 4, 6}), 2U);
  EXPECT_THROW(Checker({2}, {.forbidden = {0}}), Error);
  EXPECT_THROW(Checker({2}, {.forbidden = {4}}), Error);
}

TEST(Checker, ClosesTwoStatesButNotOne) {
  EXPECT_EQ(first_bad(2, {.forbidden = {2, 3}}, std::vector<State>{0, 1, 0}), std::nullopt);
  EXPECT_EQ(first_bad(1, {.forbidden = {1}}, std::vector<State>{0, 0}), 1U);
  EXPECT_EQ(first_bad(1, {.closed = false, .forbidden = {1}}, std::vector<State>{0}), std::nullopt);
}

}  // namespace
}  // namespace gray::testing
