// The pipeline against text built a line at a time, for random choices of every option.
#include "gray/emit.hpp"

#include <algorithm>
#include <bit>
#include <random>

#include "gray/error.hpp"
#include "support.hpp"

namespace gray::testing {
namespace {

std::string expected_line(const Emission& job, Rank rank) {
  const int n = job.spelling.n;
  const State state = job.start ^ square_wave_state(rank, n);
  switch (job.spelling.format) {
    case Format::dec:
      return std::to_string(state) + '\n';
    case Format::u32:
      return {static_cast<char>(state), static_cast<char>(state >> 8),
              static_cast<char>(state >> 16), static_cast<char>(state >> 24)};
    case Format::flips:
      return rank == 0 ? "" : std::to_string(std::min(std::countr_zero(rank), n - 1)) + '\n';
    default:
      return letters_of(state, job.spelling);
  }
}

std::string expected_text(const Emission& job) {
  std::string text;
  for (Rank rank = job.ranks.first; rank < job.ranks.end; ++rank) text += expected_line(job, rank);
  return text;
}

std::string emitted(const Emission& job, std::size_t room = 65536) {
  StringWriter writer(room);
  std::atomic<Rank> lines = 0;
  emit(job, writer, &lines);
  EXPECT_TRUE(writer.finished);
  EXPECT_EQ(lines, job.ranks.size());
  return writer.text;
}

Emission random_job(std::mt19937_64& random) {
  const auto n = static_cast<int>(1 + random() % max_bits);
  Emission job{
      .spelling = {n, static_cast<Format>(random() % 5), static_cast<Order>(random() % 2)},
      .ranks = closed_walk(n),
      .start = random() % 2 == 0 ? 0 : static_cast<State>(random()) & state_mask(n),
      .threads = static_cast<int>(1 + random() % 4),
  };
  const bool decimal = job.spelling.format == Format::dec && random() % 4 != 0;
  const std::span<const Encoder> list = decimal ? decimal_encoders() : encoders();
  job.encoder = &list[random() % list.size()];
  const Rank count = random() % (std::min<Rank>(job.ranks.end, 20'000) + 1);
  const Rank latest = job.ranks.end - count;
  job.ranks.first = random() % 2 == 0 ? latest : random() % (latest + 1);
  if (job.encoder->from_states != nullptr) {
    job.strategy = &strategies()[random() % strategies().size()];
    if (!job.strategy->can_seek) {
      job.ranks.first = 0;
      job.threads = 1;
    }
  }
  job.ranks.end = job.ranks.first + count;
  return job;
}

TEST(Emit, AnyOptionsGiveTheExpectedBytesAndTheForetoldSize) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 300; ++round) {
    const Emission job = random_job(random);
    const std::string expected = expected_text(job);
    ASSERT_EQ(job.bytes(), expected.size()) << "round " << round;
    ASSERT_TRUE(emitted(job, min_buffer_bytes + random() % 50'000) == expected)
        << "round " << round;
  }
}

TEST(Emit, AnyThreadCountGivesTheSameBytes) {
  for (const Format format : {Format::ox, Format::dec, Format::u32, Format::flips}) {
    Emission job{{19, format}, closed_walk(19)};
    const std::string alone = emitted(job);
    for (const int threads : {2, 3, 16}) {
      job.threads = threads;
      ASSERT_TRUE(emitted(job) == alone) << threads;
    }
  }
}

TEST(Emit, NumbersFromRanksAreRightAtEveryWidthsStartMiddleAndEnd) {
  for (const Format format : {Format::dec, Format::flips}) {
    for (int n = 1; n <= max_bits; ++n) {
      const Rank lines = closed_walk(n).end;
      const Rank count = std::min<Rank>(lines, 2100);
      for (const Rank first : {Rank{0}, (lines - count) / 2, lines - count}) {
        const Emission job = resolve({{n, format}, {first, first + count}, state_mask(n) / 3});
        ASSERT_EQ(job.strategy, nullptr);
        ASSERT_TRUE(emitted(job, min_buffer_bytes) == expected_text(job)) << n << ", " << first;
      }
    }
  }
}

TEST(Emit, KnowsTheSizeOfTheLargeWalks) {
  EXPECT_EQ(text_size({30}, 0, closed_walk(30)), 33'285'996'575U);
  // 10 numbers of one digit, 90 of two, and so on, each with a newline; then the closing 0.
  EXPECT_EQ(text_size({32, Format::dec}, 0, closed_walk(32)),
            11 * state_count(32) - 1'111'111'110 + 2);
}

TEST(Emit, RefusesWhatItCannotDo) {
  const Strategy* const dfs = &find_named(strategies(), "dfs", "strategy");
  const Encoder* const fused = &find_named(encoders(), "fused", "encoder");
  EXPECT_THROW(resolve({{4}, {0, 18}}), Error);
  EXPECT_THROW(resolve({{4}, {0, 17}, 16}), Error);
  EXPECT_THROW(resolve({{4}, {1, 17}, 0, dfs}), Error);
  EXPECT_THROW(resolve({{4}, {0, 17}, 0, dfs, nullptr, 2}), Error);
  EXPECT_THROW(resolve({{4}, {0, 17}, 0, dfs, fused}), Error);
}

}  // namespace
}  // namespace gray::testing
