// What gathers the lanes' values into an answer.
#include <random>

#include "gray/core.hpp"
#include "gray/exact_sum.hpp"
#include "gray/lowest.hpp"
#include "gray/weight_counts.hpp"
#include "support.hpp"

namespace gray {
namespace {

// These calls are outside Target::run, as they would be in a user's function that is not inlined.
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
        EXPECT_TRUE(any_lane(v) && any_below(v, -1.25F) && any_below(convert<int>(v), 0));
        EXPECT_FALSE(any_lane(v * 0) || any_below(v, -1.5F) || any_below(convert<int>(v), -1));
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

template <class T>
void expect_exact_sums() {
  with_isa([]<class Target>(Target /*isa*/) {
    using V = Lanes<T, Target, 2>;
    for (const T extreme : {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()}) {
      std::mt19937_64 random(3);
      ExactSum<V> in_lanes;
      ExactSum<T> alone;
      Int128 right = 0;
      for (int step = 0; step < 50; ++step) {
        LaneArray<V> numbers{};
        for (T& number : numbers) {
          number = step % 2 == 0 ? extreme : static_cast<T>(random());
          right += number;
          alone.add(number);
        }
        in_lanes.add(from_lanes<V>(numbers));
      }
      EXPECT_EQ(decimal_text(in_lanes.total()), decimal_text(right));
      EXPECT_EQ(decimal_text(alone.total()), decimal_text(right));
    }
  });
}

TEST(ExactSum, NeitherRoundsNorOverflows) {
  EXPECT_EQ(decimal_text(-(Int128{1} << 100)), "-1267650600228229401496703205376");
  testing::on_each_target(true, [] {
    expect_exact_sums<int>();
    expect_exact_sums<unsigned>();
    expect_exact_sums<std::int64_t>();
    expect_exact_sums<std::uint64_t>();
  });
}

TEST(Lowest, KeepsWhatASortWouldPutFirst) {
  using V = Lanes<double, Isa<LaneTarget::baseline>, 4>;
  using Entry = Lowest<double>::Entry;
  std::mt19937 random(4);
  for (const std::size_t k : {1, 5, 1000}) {
    std::array halves{Lowest<double>(k), Lowest<double>(k)};
    std::vector<Entry> all;
    const Origin64<V> origin{state_count(40), 5};
    for (State64 flipped = 32; flipped-- > 0;) {
      LaneArray<V> values{};
      for (int lane = 0; lane < V::count; ++lane) {
        values[lane] = random() % 7 == 0 ? std::nan("") : static_cast<double>(random() % 4);
        if (!std::isnan(values[lane])) all.push_back({values[lane], origin.state(lane) | flipped});
      }
      halves[flipped % 2].add(from_lanes<V>(values), origin, flipped);
    }
    std::ranges::sort(all, {}, [](Entry entry) { return std::pair(entry.value, entry.state); });
    all.resize(std::min(all.size(), k));
    EXPECT_EQ(Lowest<double>::merge(halves[0], halves[1]).sorted(), all);
  }
}

}  // namespace
}  // namespace gray
