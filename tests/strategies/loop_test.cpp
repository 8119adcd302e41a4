// The drivers and the lanes that users build their own loops on.
#include "gray/loop.hpp"

#include <cmath>
#include <random>

#include "gray/weight_counts.hpp"
#include "support.hpp"

namespace gray {
namespace {

// Lists the states that it visits, as its own flips have made them.
struct Visits {
  using Number = State;
  static constexpr int vectors = 2;
  static constexpr int restart_bits = 5;
  int n;

  int bits() const { return n; }

  template <class V>
  std::vector<State> run(auto walk) const {
    std::vector<State> seen;
    V state{};
    walk([&](Origin<V> from) { state = from.each([](State x) { return x; }); },
         [&](int bit, bool on) { on ? state += State{1} << bit : state -= State{1} << bit; },
         [&] { std::ranges::copy(lanes_of(state), std::back_inserter(seen)); });
    EXPECT_LE(seen.size(), state_count(restart_bits) * lane_count<V>);
    return seen;
  }

  static std::vector<State> merge(std::vector<State> earlier, const std::vector<State>& later) {
    earlier.insert(earlier.end(), later.begin(), later.end());
    return earlier;
  }
};

TEST(Loop, ByFlipsFollowsTheCodeAcrossRestarts) {
  for (int n = 0; n <= 9; ++n) {
    const std::vector<State> seen = run_by_flips(Visits{n});
    ASSERT_EQ(seen.size(), state_count(n));
    for (Rank rank = 0; rank < seen.size(); ++rank) {
      ASSERT_EQ(seen[rank], testing::square_wave_state(rank, n));
    }
  }
}

TEST(Loop, LanesVisitEveryStateOnceAndInTheSameOrderOnAnyThreads) {
  testing::on_each_target(true, [] {
    for (int n = 0; n <= 13; ++n) {
      std::vector<State> all(state_count(n));
      std::iota(all.begin(), all.end(), 0);
      std::vector<State> in_lanes = run_in_lanes(Visits{n});
      std::vector<State> on_one = run_on_threads(Visits{n}, 1);
      for (const int threads : {2, 3, 7}) ASSERT_EQ(run_on_threads(Visits{n}, threads), on_one);
      std::ranges::sort(in_lanes);
      std::ranges::sort(on_one);
      ASSERT_EQ(in_lanes, all);
      ASSERT_EQ(on_one, all);
    }
  });
}

TEST(Loop, RefusesTooManyBits) { EXPECT_THROW(run_in_lanes(Visits{33}), std::out_of_range); }

TEST(MergePieces, JoinsAnyRanksInOrder) {
  const auto join = [](Ranks earlier, Ranks later) {
    EXPECT_EQ(earlier.end, later.first);
    return Ranks{earlier.first, later.end};
  };
  for (const Ranks ranks : {Ranks{7, 7}, {3, 4}, {5, 100'003}, {9, ~Rank{0}}}) {
    const Ranks joined = merge_pieces(ranks, 3, std::identity(), join);
    EXPECT_EQ(joined.first, ranks.first);
    EXPECT_EQ(joined.end, ranks.end);
  }
}

TEST(MergePieces, PassesOnAFailure) {
  const auto run = [](Ranks piece) {
    if (piece.first != 0) throw std::domain_error("a later piece");
    return 0;
  };
  EXPECT_THROW(merge_pieces({0, 4096}, 2, run, std::plus()), std::domain_error);
}

// `f` gives the same on lanes as on each lane's plain numbers.
template <class F>
void expect_lane_by_lane(const F& f) {
  with_isa([&]<class Target>(Target /*isa*/) {
    using V = Lanes<int, Target, 2>;
    std::mt19937 random(1);
    LaneArray<V> a{};
    LaneArray<V> b{};
    for (int& lane : a) lane = static_cast<int>(random() % 9) - 4;
    for (int& lane : b) lane = static_cast<int>(random() % 4) + 1;
    const auto got =
        Target::run([&]() GRAY_INLINE { return lanes_of(f(from_lanes<V>(a), from_lanes<V>(b))); });
    for (std::size_t lane = 0; lane < a.size(); ++lane) EXPECT_EQ(got[lane], f(a[lane], b[lane]));
  });
}

TEST(Lanes, HaveTheArithmeticOfPlainNumbers) {
  testing::on_each_target(true, [] {
    expect_lane_by_lane([](const auto& a, const auto& b) { return -a * 7 + a / b - (b << b); });
    expect_lane_by_lane([](const auto& a, const auto& b) { return (a & b) ^ ((a >> 1) | b); });
    expect_lane_by_lane([](const auto& a, const auto& b) {
      return (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * (a >= b) + 32 * (a > b);
    });
  });
}

TEST(Lanes, FindTheLeastInAnyLane) {
  testing::on_each_target(true, [] {
    with_isa([]<class Target>(Target /*isa*/) {
      using V = Lanes<float, Target, 4>;
      for (int lane = 0; lane < V::count; ++lane) {
        LaneArray<V> numbers{};
        numbers[lane] = -1.5;
        const V v = from_lanes<V>(numbers);
        EXPECT_EQ(least(v), -1.5);
        EXPECT_EQ(find_lane(v, -1.5F), lane);
        EXPECT_EQ(total(v), -1.5);
      }
    });
  });
}

TEST(WeightCounts, AreRightAfterAnyNumberOfWords) {
  testing::on_each_target(true, [] {
    with_isa([]<class Target>(Target /*isa*/) {
      using V = Lanes<std::uint64_t, Target, 4>;
      std::mt19937_64 random(2);
      WeightCounts<V> counts;
      CountsByWeight right{};
      for (int batch = 0; batch < 70; ++batch) {
        LaneArray<V> words{};
        for (std::uint64_t& word : words) {
          const auto weight = static_cast<int>(random() % 65);
          word = std::rotl(detail::low_bits<std::uint64_t>(weight), batch);
          ++right[weight];
        }
        Target::run([&]() GRAY_INLINE { counts.add(from_lanes<V>(words)); });
        ASSERT_EQ(counts.counts(), right);
      }
    });
  });
}

}  // namespace
}  // namespace gray
