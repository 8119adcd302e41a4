// The stand-alone header, against the code's definition and published values.
#include "gray/core.hpp"

#include <algorithm>
#include <random>

#include "support.hpp"

namespace gray {
namespace {

using testing::square_wave_state;
using Wide = std::uint64_t;
constexpr Wide top = Wide{1} << 63;

static_assert(encode(5U) == 7 && decode(7U) == 5 && next(7U) == 5 && prev(5U) == 7);
static_assert(flip_index(12U) == 2 && states(3)[5] == 7);
static_assert(std::ranges::view<StateView<unsigned>> && std::ranges::sized_range<StateView<Wide>>);
static_assert(std::ranges::random_access_range<StateView<std::uint8_t>>);
static_assert(std::ranges::random_access_range<StateView<Wide>>);
static_assert(std::ranges::borrowed_range<StateView<Wide>>);
static_assert([] {
  unsigned state = 0;
  for_each_flip(6, [&state](int bit) { state ^= 1U << bit; });
  return state;
}() == 32);

TEST(Core, MatchesPublishedValues) {
  const std::vector<unsigned> a006068{0, 1, 3, 2, 7, 6, 4, 5, 15, 14, 12, 13, 8, 9, 11, 10};
  for (unsigned state = 0; state < 16; ++state) EXPECT_EQ(decode(state), a006068[state]);
  const std::vector<int> a007814{0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0, 4};
  for (unsigned rank = 1; rank <= 16; ++rank) EXPECT_EQ(flip_index(rank), a007814[rank - 1]);
}

TEST(Core, StepsRoundTheCycleBothWays) {
  for (int n = 1; n <= 10; ++n) {
    for (unsigned rank = 0; rank < state_count(n); ++rank) {
      const State here = square_wave_state(rank, n);
      const State after = square_wave_state(rank + 1, n);
      ASSERT_EQ(decode(here), rank);
      ASSERT_EQ(next(here, n), after);
      ASSERT_EQ(prev(after, n), here);
      ASSERT_EQ(State{1} << flip_index(rank + 1, n), here ^ after);
    }
  }
}

template <class T>
void expect_full_width() {
  constexpr auto last = static_cast<T>(T{1} << (bits_in<T> - 1));
  EXPECT_EQ(decode(last), std::numeric_limits<T>::max());
  EXPECT_EQ(next(last), 0U);
  EXPECT_EQ(prev(T{0}), last);
  EXPECT_EQ(flip_index(T{0}), bits_in<T> - 1);
  EXPECT_EQ(states<T>(bits_in<T>).back(), last);
  EXPECT_THROW(states<T>(bits_in<T> + 1), std::out_of_range);
  std::mt19937_64 random(1);
  for (int i = 0; i < 1000; ++i) {
    const auto rank = static_cast<T>(random());
    ASSERT_EQ(decode(encode(rank)), rank);
    ASSERT_EQ(prev(next(rank)), rank);
  }
}

TEST(Core, WorksAtTheFullWidthOfEveryType) {
  expect_full_width<std::uint8_t>();
  expect_full_width<std::uint16_t>();
  expect_full_width<std::uint32_t>();
  expect_full_width<Wide>();
}

TEST(StateView, HoldsTheWalk) {
  const auto view = states(9);
  const std::vector<State> copy(view.begin(), view.end());
  ASSERT_EQ(copy.size(), 512U);
  for (unsigned rank = 0; rank < 512; ++rank) ASSERT_EQ(copy[rank], square_wave_state(rank, 9));
  EXPECT_EQ(std::ranges::find(states(5), 0b10010U) - states(5).begin(), 28);

  auto it = view.end();
  EXPECT_EQ(*--it, copy[511]);
  EXPECT_EQ(*it--, copy[511]);
  EXPECT_EQ(*(it -= 10), copy[500]);
  EXPECT_EQ(*it++, copy[500]);
  EXPECT_EQ(*(2 + it), copy[503]);
  EXPECT_TRUE(it - 1 < it);
}

TEST(StateView, HoldsAllOfSixtyFourBits) {
  const auto view = states<Wide>(64);
  EXPECT_FALSE(view.empty());
  EXPECT_TRUE(view.size() / 2 == top);
  EXPECT_EQ(view[~Wide{0}], top);
}

TEST(StateView, MayBeEmpty) {
  for (const auto view : {StateView<Wide>(), StateView<Wide>(5, 5), StateView<Wide>(7, 2)}) {
    EXPECT_TRUE(view.empty());
    EXPECT_EQ(static_cast<Wide>(view.size()), 0U);
  }
  EXPECT_EQ(states(0).size(), 1);
  EXPECT_EQ(states(0).front(), 0U);
  EXPECT_THROW(states(-1), std::out_of_range);
}

#if !defined(__clang__) || __clang_major__ >= 16  // older ones cannot compile libstdc++'s adaptors
TEST(StateView, TakesRangeAdaptors) {
  EXPECT_TRUE(std::ranges::equal(states(3) | std::views::drop(2) | std::views::reverse,
                                 std::vector<State>{4, 5, 7, 6, 2, 3}));
  EXPECT_TRUE(std::ranges::equal(states<Wide>(64) | std::views::reverse | std::views::take(2),
                                 std::vector<Wide>{top, top + 1}));
}
#endif

template <int Unrolled>
void expect_every_flip() {
  for (int n = 0; n <= 9; ++n) {
    State state = 0;
    Rank rank = 0;
    EXPECT_TRUE(for_each_flip<Unrolled>(n, [&](int bit) {
      state ^= State{1} << bit;
      if (state == square_wave_state(rank + 1, n)) ++rank;
    }));
    EXPECT_EQ(rank, state_count(n) - 1) << n;
    EXPECT_EQ(state, state_count(n) / 2) << n;
  }
}

TEST(ForEachFlip, FollowsTheWalkHoweverFarItIsUnrolled) {
  expect_every_flip<0>();
  expect_every_flip<1>();
  expect_every_flip<4>();
}

TEST(ForEachFlip, GivesEachBitsNewValue) {
  State state = 0;
  Rank rank = 0;
  for_each_flip(9, [&](int bit, bool on) {
    state = on ? state + (State{1} << bit) : state - (State{1} << bit);
    EXPECT_EQ(state, square_wave_state(++rank, 9));
  });
  EXPECT_EQ(rank, 511U);
}

template <int Unrolled>
void expect_range(Wide first, Wide end) {
  std::vector<Wide> seen;
  const auto start = [&](Wide state) { seen.push_back(state); };
  const auto flip = [&](int bit, bool on) {
    seen.push_back(on ? seen.back() + (Wide{1} << bit) : seen.back() - (Wide{1} << bit));
  };
  ASSERT_TRUE(for_each_flip<Unrolled>(first, end, start, flip));
  std::vector<Wide> right;
  for (Wide rank = first; rank < end; ++rank) right.push_back(rank ^ (rank / 2));
  ASSERT_EQ(seen, right) << first << " to " << end;
}

TEST(ForEachFlip, WalksEveryRangeAtBothEndsOfSixtyFourBits) {
  for (const Wide base : {Wide{0}, top - 35, ~Wide{0} - 70}) {
    for (Wide first = 0; first <= 70; ++first) {
      for (Wide end = 0; end <= 70; ++end) {
        expect_range<0>(base + first, base + end);
        expect_range<4>(base + first, base + end);
      }
    }
  }
}

TEST(ForEachFlip, StopsAnywhereInARange) {
  for (int stop = 1; stop <= 60; ++stop) {
    int calls = 0;
    const auto goes_on = [&](auto /*state or bit*/) { return ++calls < stop; };
    EXPECT_FALSE(for_each_flip(9, 69, goes_on, goes_on));
    EXPECT_EQ(calls, stop);
  }
}

TEST(ForEachFlip, PassesLowBitsAsConstants) {
  int constants = 0;
  for_each_flip(6, [&](auto bit) { constants += !std::is_same_v<decltype(bit), int>; });
  EXPECT_EQ(constants, 60);
}

TEST(ForEachFlip, StopsWhenToldEvenAtSixtyFourBits) {
  for (const int n : {3, 8, 64}) {
    for (int stop = 1; stop < (n == 3 ? 8 : 70); ++stop) {
      int calls = 0;
      EXPECT_FALSE(for_each_flip(n, [&](int /*bit*/) { return ++calls < stop; }));
      EXPECT_EQ(calls, stop);
    }
  }
  EXPECT_THROW(for_each_flip(65, [](int /*bit*/) {}), std::out_of_range);
}

}  // namespace
}  // namespace gray
