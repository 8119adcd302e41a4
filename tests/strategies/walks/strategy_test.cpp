// The contract of every strategy in the list.
#include "gray/strategy.hpp"

#include <algorithm>
#include <random>

#include "gray/checker.hpp"
#include "gray/error.hpp"
#include "support.hpp"

namespace gray::testing {
namespace {

class EveryStrategy : public ::testing::TestWithParam<std::size_t> {
 protected:
  static const Strategy& strategy() { return strategies()[GetParam()]; }

  static std::vector<State> states(int n, Ranks ranks) {
    std::vector<State> all;
    walk(strategy(), n, ranks,
         [&all](std::span<const State> some) { all.insert(all.end(), some.begin(), some.end()); });
    return all;
  }

  static void expect_reflected(int n, Ranks ranks) {
    const std::vector<State> made = states(n, ranks);
    ASSERT_EQ(made.size(), ranks.size());
    for (Rank rank = ranks.first; rank < ranks.end; ++rank) {
      ASSERT_EQ(made[rank - ranks.first], square_wave_state(rank, n))
          << n << " bits, rank " << rank;
    }
  }
};

TEST_P(EveryStrategy, MakesAClosedWalkOfEverySizeTo20) {
  on_each_target(strategy().uses_simd, [] {
    for (int n = 1; n <= 20; ++n) {
      std::vector<State> made = states(n, {0, state_count(n)});
      made.push_back(0);
      Checker checker({n}, {});
      const auto fault = checker.add(made);
      ASSERT_FALSE(fault) << n << " bits: " << fault->reason;
      ASSERT_EQ(checker.finish(), std::nullopt);
    }
  });
}

TEST_P(EveryStrategy, BeginsAsOeisA003188) {
  const std::vector<State> oeis{0,  1,  3,  2,  6,  7,  5,  4,  12, 13, 15, 14, 10, 11, 9,  8,
                                24, 25, 27, 26, 30, 31, 29, 28, 20, 21, 23, 22, 18, 19, 17, 16};
  for (const int n : {5, 13, 30, 32}) EXPECT_EQ(states(n, {0, 32}), oeis) << n;
}

TEST_P(EveryStrategy, StopsAnywhereNearABlockEdge) {
  for (const Rank end : {0, 1, 4095, 4096, 4097, 8191, 8192, 8193}) expect_reflected(14, {0, end});
}

TEST_P(EveryStrategy, SeeksToEdgesAndRandomRanksOrRefuses) {
  if (!strategy().can_seek) {
    EXPECT_THROW(states(14, {4096, 8192}), Error);
    return;
  }
  on_each_target(strategy().uses_simd, [] {
    for (const Rank edge : {Rank{4096}, state_count(30), state_count(31)}) {
      for (const Rank back : {0, 1, 4095, 4096}) expect_reflected(32, {edge - back, edge + 4097});
    }
    std::mt19937_64 random(1);
    for (int n = 1; n <= max_bits; ++n) {
      const Rank end = state_count(n);
      expect_reflected(n, {end - std::min<Rank>(end, 4100), end});
      const Rank first = random() % end;
      expect_reflected(n, {first, std::min(end, first + random() % 5000)});
    }
  });
}

// Moves along an array, as the `table` rows do, and asks for stores that bypass the caches.
class ArraySink final : public Sink {
 public:
  explicit ArraySink(State* array) : Sink(array, Memory::table) {}

 private:
  State* take(std::span<State> block) override { return block.data() + block.size(); }
};

TEST_P(EveryStrategy, FillsATableAndNothingPastIt) {
  on_each_target(strategy().uses_simd, [] {
    for (int n = 1; n <= 14; ++n) {
      const Pages pages((state_count(n) + 256) * sizeof(State));
      const std::span<State> table = pages.as<State>();
      std::fill(table.begin(), table.end(), ~State{0});
      ArraySink sink(table.data());
      strategy().walk(n, {0, state_count(n)}, sink);
      for (Rank rank = 0; rank < table.size(); ++rank) {
        ASSERT_EQ(table[rank], rank < state_count(n) ? square_wave_state(rank, n) : ~State{0}) << n;
      }
    }
  });
}

TEST_P(EveryStrategy, GivesTheSameStatesOnAnyNumberOfThreadsOrRefuses) {
  if (!strategy().can_seek) {
    EXPECT_THROW(walk_in_parallel(strategy(), 16, 2, {}), Error);
    return;
  }
  for (const int n : {1, 12, 13, 21}) {
    const std::vector<State> expected = states(n, {0, state_count(n)});
    for (const int threads : {1, 2, 7}) {
      std::vector<State> made(expected.size());
      walk_in_parallel(strategy(), n, threads, [&made](Rank rank, std::span<const State> block) {
        std::copy(block.begin(), block.end(), &made[rank]);
      });
      ASSERT_TRUE(made == expected) << n << " bits, " << threads << " threads";
    }
  }
}

TEST_P(EveryStrategy, RefusesWhatIsOutsideTheWalk) {
  EXPECT_THROW(states(0, {0, 1}), Error);
  EXPECT_THROW(states(33, {0, 1}), Error);
  EXPECT_THROW(states(4, {0, 17}), Error);
}

INSTANTIATE_TEST_SUITE_P(List, EveryStrategy, places_in<strategies>(), name_in<strategies>);

TEST(WalkInParallel, WalksARangeOfWholeBlocksAndNoOther) {
  const Ranks ranks{3 * block_states, 200 * block_states};
  std::vector<std::atomic<int>> visits(256);
  const auto count = [&visits](Rank rank, std::span<const State> block) {
    EXPECT_EQ(block.front(), rank ^ rank >> 1);
    ++visits[rank / block_states];
  };
  walk_in_parallel(strategies().front(), 20, ranks, 3, count);
  for (int block = 0; block < 256; ++block) EXPECT_EQ(visits[block], block >= 3 && block < 200);
  EXPECT_THROW(walk_in_parallel(strategies().front(), 20, {1, 4096}, 3, count), Error);
}

TEST(WalkInParallel, CarriesAnExceptionOutOfTheThreads) {
  const auto fail = [](Rank rank, std::span<const State> /*block*/) {
    if (rank == 8192) throw Error("stop");
  };
  EXPECT_THROW(walk_in_parallel(strategies().front(), 16, 3, fail), Error);
}

}  // namespace
}  // namespace gray::testing
