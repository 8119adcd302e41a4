// dfs never undoes a move on the whole cube, so these tests block states until it has to.
#include "walks/dfs.hpp"

#include <gtest/gtest.h>

#include "gray/checker.hpp"

namespace gray {
namespace {

struct Outcome {
  bool found;
  std::uint64_t undone;
};

Outcome search_and_check(int n, const std::vector<State>& blocked) {
  DepthFirstSearch search(n, blocked);
  std::vector<State> path(state_count(n) - blocked.size());
  const bool found = search.extend(path);
  if (found) {
    path.push_back(0);
    Checker checker({n}, {.forbidden = blocked});
    EXPECT_FALSE(checker.add(path));
    EXPECT_EQ(checker.finish(), std::nullopt);
  }
  return {found, search.undone()};
}

TEST(Dfs, NeverUndoesAMoveOnTheWholeCube) {
  for (int n = 1; n <= 12; ++n) {
    const Outcome outcome = search_and_check(n, {});
    EXPECT_TRUE(outcome.found);
    EXPECT_EQ(outcome.undone, 0U);
  }
}

// Without two states, the 4-cube has a closed walk exactly when they differ in parity.
TEST(Dfs, BacktracksToAWalkOrToAProofThatThereIsNone) {
  int found_after_undoing = 0;
  for (State a = 1; a < 16; ++a) {
    for (State b = a + 1; b < 16; ++b) {
      const Outcome outcome = search_and_check(4, {a, b});
      EXPECT_EQ(outcome.found, std::popcount(a ^ b) % 2 == 1) << a << " and " << b;
      if (outcome.found && outcome.undone > 0) ++found_after_undoing;
    }
  }
  EXPECT_GT(found_after_undoing, 0);
}

// The same puzzles on bits 0, 5, 6 and 7, so that moves are undone across words of the bitmap.
TEST(Dfs, UndoesMovesBetweenWordsOfTheBitmap) {
  const auto spread = [](State small) { return (small & 1) | (small & 14) << 4; };
  for (State a = 2; a < 16; ++a) {
    std::vector<State> blocked{spread(1), spread(a)};
    for (State state = 0; state < 256; ++state) {
      if ((state & ~spread(15)) != 0) blocked.push_back(state);
    }
    const Outcome wide = search_and_check(8, blocked);
    const Outcome narrow = search_and_check(4, {1, a});
    EXPECT_EQ(wide.found, narrow.found);
    EXPECT_EQ(wide.undone, narrow.undone);
  }
}

TEST(Dfs, RefusesToTakeBackWhatItHasHandedOver) {
  DepthFirstSearch search(3, std::vector<State>{7});
  std::vector<State> block(4);
  ASSERT_TRUE(search.extend(block));
  EXPECT_THROW(search.extend(std::span(block).first(3)), Error);
}

}  // namespace
}  // namespace gray
