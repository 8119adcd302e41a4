// Shorter and balanced cycles, judged by their properties and against text made a line at a time.
#include "gray/codes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <random>

#include "gray/checker.hpp"
#include "gray/error.hpp"
#include "support.hpp"

namespace gray::testing {
namespace {

std::string text_of(const CycleText& cycle) {
  StringWriter writer;
  cycle.emit(writer, nullptr);
  EXPECT_TRUE(writer.finished);
  EXPECT_EQ(writer.text.size(), cycle.bytes());
  return writer.text;
}

std::vector<State> states_of(const CycleText& cycle) {
  const std::string raw = text_of(cycle);
  std::vector<State> states(raw.size() / sizeof(State));
  std::memcpy(states.data(), raw.data(), raw.size());
  return states;
}

void expect_cycle(int n, std::span<const State> states, Rank length) {
  Checker checker({n}, {}, {.length = length});
  ASSERT_FALSE(checker.add(states)) << n << " " << length;
  ASSERT_EQ(checker.finish(), std::nullopt);
}

std::string line_of(std::span<const State> walk, Rank rank, Spelling spelling, State start) {
  const State state = walk[rank] ^ start;
  if (spelling.has_letters()) return letters_of(state, spelling);
  if (spelling.format == Format::dec) return std::to_string(state) + '\n';
  if (spelling.format == Format::u32) return {reinterpret_cast<const char*>(&state), sizeof state};
  return rank == 0 ? "" : std::to_string(std::countr_zero(walk[rank] ^ walk[rank - 1])) + '\n';
}

// Any format, order, start, thread count and shard must give the lines of the same walk.
template <class Make>
void expect_every_spelling(int n, Rank length, std::mt19937_64& random, Make make) {
  const std::vector<State> walk = states_of(*make({{n, Format::u32}, {0, length + 1}}));
  for (int round = 0; round < 10; ++round) {
    const Spelling spelling{n, static_cast<Format>(round / 2), static_cast<Order>(round % 2)};
    const State start = static_cast<State>(random()) & state_mask(n);
    std::vector<Rank> cuts{0, 1, random() % length, random() % length, length, length + 1};
    std::ranges::sort(cuts);
    cuts.push_back(0);  // the last pair is the whole
    for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
      const auto [first, end] = std::minmax(cuts[i], cuts[i + 1]);
      std::string expected;
      for (Rank rank = first; rank < end; ++rank) expected += line_of(walk, rank, spelling, start);
      const int threads = 1 + static_cast<int>(random() % 2);
      const Emission job{spelling, {first, end}, start, nullptr, nullptr, threads};
      ASSERT_TRUE(text_of(*make(job)) == expected)
          << "n " << n << ", length " << length << ", round " << round << ", from " << first;
    }
  }
}

TEST(ReflectedCycle, ClosesAtEveryEvenLengthAndAtLargeOnes) {
  const auto check = [](int n, Rank length) {
    expect_cycle(n, states_of(*reflected_cycle({{n, Format::u32}, {0, length + 1}}, length)),
                 length);
  };
  for (Rank length = 2; length <= 1024; length += 2) {
    check(64 - std::countl_zero(length - 1), length);
    check(13, length);
  }
  std::mt19937_64 random(9);
  for (const int n : {20, 21, 24, 32}) check(n, 2 + random() % 500'000 * 2);
}

TEST(ReflectedCycle, IsTheSameInEverySpellingAndShard) {
  std::mt19937_64 random(10);
  for (const int n : {1, 2, 3, 7, 10, 11, 14, 20, 31, 32}) {
    const Rank length = 2 + random() % std::min<Rank>(state_count(n - 1), 6000) * 2;
    expect_every_spelling(n, length, random,
                          [length](const Emission& job) { return reflected_cycle(job, length); });
  }
}

TEST(Cycles, RefuseWhatCannotBeMade) {
  EXPECT_THROW(reflected_cycle({{4}, {0, 8}}, 7), Error);
  EXPECT_THROW(reflected_cycle({{4}, {0, 14}}, 12), Error);
  EXPECT_THROW(reflected_cycle({{4}, {0, 13}, 16}, 12), Error);
  EXPECT_THROW(balanced_cycle({{4}, {0, 18}}), Error);
  EXPECT_THROW(balanced_cycle({{4}, {0, 17}, 16}), Error);
  EXPECT_THROW(balanced_flips(max_balanced_bits + 1), Error);
}

TEST(BalancedCycle, ClosesAndFlipsAllBitsAlike) {
  for (int n = 1; n <= 22; ++n) {
    const std::vector<State> walk = states_of(*balanced_cycle({{n, Format::u32}, closed_walk(n)}));
    expect_cycle(n, walk, state_count(n));
    std::vector<Rank> counts(n);
    for (std::size_t i = 1; i < walk.size(); ++i) ++counts[std::countr_zero(walk[i] ^ walk[i - 1])];
    EXPECT_LE(std::ranges::max(counts) - std::ranges::min(counts), 2U) << n;
  }
}

TEST(BalancedCycle, IsTheSameInEverySpellingAndShard) {
  std::mt19937_64 random(11);
  for (const int n : {1, 2, 3, 6, 11, 13}) {
    expect_every_spelling(n, state_count(n), random, balanced_cycle);
  }
}

}  // namespace
}  // namespace gray::testing
