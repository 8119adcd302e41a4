// The contract of every encoder in the list: every width, spelling and SIMD target, with guards.
#include "gray/encoder.hpp"

#include <algorithm>
#include <random>

#include "support.hpp"

namespace gray::testing {
namespace {

constexpr std::size_t guard_bytes = 128;

class EveryEncoder : public ::testing::TestWithParam<std::size_t> {
 protected:
  static const Encoder& encoder() { return encoders()[GetParam()]; }

  template <class Encode>
  void expect_text(Spelling spelling, const std::vector<State>& states, Encode encode) {
    const std::size_t before = guard_bytes + random_() % 64;  // any alignment
    std::string expected(before, '#');
    for (const State state : states) expected += letters_of(state, spelling);
    const std::size_t end = expected.size();
    expected.append(guard_bytes, '#');

    std::string text(expected.size(), '#');
    EXPECT_EQ(encode(&text[before]), &text[end]);
    ASSERT_TRUE(text == expected) << spelling.n << " bits, " << states.size() << " states";
  }

  void check_states(Spelling spelling) {
    const StateEncoder encode = encoder().from_states(spelling);
    for (const std::size_t count : {0, 1, 2, 3, 5, 31, 32, 33, 100}) {
      std::vector<State> states(count);
      for (State& state : states) state = static_cast<State>(random_()) & state_mask(spelling.n);
      if (count > 2) states[1] = state_mask(spelling.n);
      expect_text(spelling, states, [&](char* out) { return encode(states, out); });
    }
  }

  void check_ranks(Spelling spelling) {
    const Rank end = state_count(spelling.n);
    const auto start = static_cast<State>(random_() % end);
    const RankEncoder encode = encoder().from_ranks(spelling, start);
    const Rank anywhere = random_() % end;
    const Rank high_flip = state_count(std::max(spelling.n - 2, 9));
    for (const Ranks ranks :
         {Ranks{high_flip - 256, high_flip + 256}, Ranks{0, 0}, Ranks{0, 256}, Ranks{3, 4},
          Ranks{255, 513}, Ranks{anywhere, anywhere + random_() % 700},
          Ranks{end - std::min<Rank>(end, 256), end + 1}}) {
      std::vector<State> states;
      for (Rank rank = ranks.first; rank < ranks.end; ++rank) {
        states.push_back(start ^ square_wave_state(rank, spelling.n));
      }
      expect_text(spelling, states, [&](char* out) { return encode(ranks, out); });
    }
  }

 private:
  std::mt19937_64 random_{2};
};

TEST_P(EveryEncoder, WritesItsLinesAndNothingElse) {
  ASSERT_NE(encoder().from_states == nullptr, encoder().from_ranks == nullptr);
  on_each_target(encoder().uses_simd, [this] {
    for (int n = 1; n <= max_bits; ++n) {
      for (const Format format : {Format::ox, Format::bits}) {
        for (const Order order : {Order::msb, Order::lsb}) {
          const Spelling spelling{n, format, order};
          encoder().from_states != nullptr ? check_states(spelling) : check_ranks(spelling);
        }
      }
    }
  });
}

// The encoders of a thread share its stencil.
TEST(FusedEncoder, TakesTurnsWithOthersOnOneThread) {
  const Encoder& fused = find_encoder("fused", {});
  const std::vector<Spelling> spellings{
      {24}, {24, Format::bits}, {24, Format::ox, Order::lsb}, {25}};
  std::mt19937_64 random(4);
  for (int turn = 0; turn < 200; ++turn) {
    const Spelling spelling = spellings[random() % spellings.size()];
    const State start = random() % 2 == 0 ? 0 : State{1} << random() % 24;
    std::string expected;
    for (Rank rank = 0; rank < run_lines; ++rank) {
      expected += letters_of(start ^ square_wave_state(rank, spelling.n), spelling);
    }
    std::string text(expected.size(), '#');
    fused.from_ranks(spelling, start)({0, run_lines}, text.data());
    ASSERT_TRUE(text == expected) << "turn " << turn;
  }
}

INSTANTIATE_TEST_SUITE_P(List, EveryEncoder, places_in<encoders>(), name_in<encoders>);

}  // namespace
}  // namespace gray::testing
