// Every decimal encoder against std::to_chars, on every SIMD target, with guards round the text.
#include <algorithm>
#include <array>
#include <charconv>
#include <random>

#include "gray/core.hpp"
#include "gray/encoder.hpp"
#include "support.hpp"

namespace gray::testing {
namespace {

class EveryDecimalEncoder : public ::testing::TestWithParam<std::size_t> {
 protected:
  static const Encoder& encoder() { return decimal_encoders()[GetParam()]; }

  Rank below(Rank end) { return random_() % end; }

  // Writes the ranks between each two cuts by a call of their own, the last shard first, so that
  // a store past the end of one spoils the next.
  void check_shards(int n, State start, const std::vector<Rank>& cuts) {
    const std::string guard(64 + below(64), '#');  // any alignment
    std::string expected = guard;
    std::vector<State> states;
    std::vector<std::size_t> offsets;
    for (Rank rank = cuts.front(); rank < cuts.back(); ++rank) {
      offsets.push_back(expected.size());
      states.push_back(start ^ encode(static_cast<State>(rank % state_count(n))));
      std::array<char, 10> digits{};
      expected.append(digits.data(),
                      std::to_chars(digits.begin(), digits.end(), states.back()).ptr);
      expected += '\n';
    }
    offsets.push_back(expected.size());
    expected += guard;

    const Spelling spelling{n, Format::dec};
    RankEncoder write = [&](Ranks ranks, char* out) {
      const auto some = std::span(states).subspan(ranks.first - cuts.front(), ranks.size());
      return encoder().from_states(spelling)(some, out);
    };
    if (encoder().from_ranks != nullptr) write = encoder().from_ranks(spelling, start);
    std::string text(expected.size(), '#');
    const auto line_at = [&](Rank rank) { return &text[offsets[rank - cuts.front()]]; };
    for (std::size_t i = cuts.size() - 1; i > 0; --i) {
      ASSERT_TRUE(write({cuts[i - 1], cuts[i]}, line_at(cuts[i - 1])) == line_at(cuts[i]));
    }
    ASSERT_TRUE(text == expected) << n << " bits from " << start << ", rank " << cuts.front();
  }

  void check_in_random_shards(int n, State start, Ranks ranks) {
    std::vector cuts{ranks.first, ranks.end};
    for (Rank more = below(4); more > 0; --more) {
      cuts.push_back(ranks.first + below(ranks.size() + 1));
    }
    std::sort(cuts.begin(), cuts.end());
    check_shards(n, start, cuts);
  }

 private:
  std::mt19937_64 random_{12};
};

TEST_P(EveryDecimalEncoder, WritesEveryWidthFromAnyStart) {
  ASSERT_EQ(encoder().format, Format::dec);
  ASSERT_NE(encoder().from_states == nullptr, encoder().from_ranks == nullptr);
  on_each_target(encoder().uses_simd, [this] {
    for (int n = 1; n <= max_bits; ++n) {
      const Rank end = state_count(n);
      for (const State start : {State{0}, state_mask(n), static_cast<State>(below(end))}) {
        const Rank anywhere = below(end);
        check_shards(n, start, {0, 0, 1, 256});
        check_in_random_shards(n, start, {anywhere, anywhere + below(3000)});
        check_in_random_shards(n, start, {end - std::min<Rank>(end, 300), end + 1});
      }
    }
  });
}

TEST_P(EveryDecimalEncoder, CrossesEachChangeInLengthAndCarriesOfEveryDepth) {
  on_each_target(encoder().uses_simd, [this] {
    for (Rank power = 10; power < state_count(max_bits); power *= 10) {
      for (const Rank border : {power, 3 * power}) {
        // An aligned run of ranks holds all the numbers round the border.
        const auto start = static_cast<State>(below(state_count(max_bits)));
        const Rank first = decode(static_cast<State>(border) ^ start) / 4096 * Rank{4096};
        check_shards(max_bits, start, {first, first + 4096});
        check_in_random_shards(max_bits, start, {first, first + 4096});
      }
    }
  });
}

TEST_P(EveryDecimalEncoder, WritesAWholeWalk) {
  on_each_target(encoder().uses_simd, [this] { check_shards(17, 0, {0, state_count(17) + 1}); });
}

INSTANTIATE_TEST_SUITE_P(List, EveryDecimalEncoder, places_in<decimal_encoders>(),
                         name_in<decimal_encoders>);

}  // namespace
}  // namespace gray::testing
