// Every workload by every method, on every SIMD target: against its oracle, and against scratch.
#include "gray/workload.hpp"

#include <cmath>
#include <limits>

#include "gray/core.hpp"
#include "gray/error.hpp"
#include "support.hpp"

namespace gray {
namespace {

void expect_near(const Answer& got, const Answer& right, double tolerance) {
  ASSERT_EQ(got.size(), right.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    EXPECT_NEAR(got[i], right[i], tolerance * std::abs(right[i])) << "number " << i;
  }
}

class Workloads : public ::testing::TestWithParam<std::size_t> {
 protected:
  static const Workload& workload() { return workloads()[GetParam()]; }

  static Matrix example(int n) {
    Random random(1000 + n);
    return workload().example(n, random);
  }
};

TEST_P(Workloads, EveryMethodAgreesWithScratchAndTheOracle) {
  for (int n = 1; n <= 15; ++n) {
    SCOPED_TRACE(n);
    const Matrix matrix = example(n);
    const auto instance = workload().load(matrix);
    const Answer from_scratch = instance->run(Method::scratch);
    expect_near(from_scratch, workload().oracle(matrix), workload().tolerance);
    for (const Method& method : methods()) {
      SCOPED_TRACE(method.name);
      testing::on_each_target(
          true, [&] { expect_near(instance->run(method.id), from_scratch, workload().tolerance); });
    }
  }
}

TEST_P(Workloads, APieceGivesTheSameByEveryMethodThatSeeks) {
  const auto instance = workload().load(example(13));
  for (const Ranks piece : {Ranks{5, 6}, {6, 8}, {48, 64}, {1024, 2048}, {3072, 4096}}) {
    SCOPED_TRACE(piece.first);
    const Answer from_scratch = instance->run(Method::scratch, piece, {});
    for (const Method& method : methods()) {
      SCOPED_TRACE(method.name);
      if (!method.seeks) continue;
      expect_near(instance->run(method.id, piece, {}), from_scratch, workload().tolerance);
    }
  }
}

TEST_P(Workloads, RefusesRanksThatAreNoPiece) {
  const auto instance = workload().load(example(8));
  for (const Ranks ranks : {Ranks{0, 0}, {0, 3}, {2, 6}, {256, 512}}) {
    EXPECT_THROW(instance->run(Method::simd, ranks, {}), std::out_of_range);
  }
  EXPECT_THROW(instance->run(Method::dfs, {4, 8}, {}), Error);
}

TEST_P(Workloads, RefusesAMatrixThatIsRaggedOrTooLarge) {
  Matrix ragged = example(5);
  ragged.back().push_back(1);
  EXPECT_THROW(workload().load(ragged), Error);
  EXPECT_THROW(workload().load(example(max_bits + 1)), Error);
}

INSTANTIATE_TEST_SUITE_P(All, Workloads, testing::places_in<workloads>(),
                         testing::name_in<workloads>);

TEST(Qubo, TakesTheLargestEntriesAtTheFullWidth) {
  const Workload& qubo = find_named(workloads(), "qubo", "workload");
  const auto instance = qubo.load(Matrix(max_bits, std::vector<double>(max_bits, -1e6)));
  const Rank first = decode(~State{0}) / 1024 * 1024;
  for (const Method::Id method : {Method::scratch, Method::for_each_flip, Method::simd}) {
    EXPECT_EQ(instance->run(method, {first, first + 1024}, {}), (Answer{-1024e6, ~State{0}}));
  }
}

TEST(Qubo, RefusesEntriesThatAreNoSmallIntegers) {
  const Workload& qubo = find_named(workloads(), "qubo", "workload");
  for (const double entry : {0.5, 1e6 + 1, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_THROW(qubo.load({{entry}}), Error);
  }
}

}  // namespace
}  // namespace gray
