// ising/<method>/n:N: a loop whose cost is a call of exp for each state. It sets gray::exp on lanes
// against a loop that the compiler vectorises with the C library's exp.
#include <fmt/format.h>

#include "suite/families/ising/partition_function.hpp"
#include "suite/families/ising/plain_loop.hpp"
#include "suite/families/workload_family.hpp"
#include "workloads/methods.hpp"

namespace gray::suite {
namespace {

constexpr int coupling_range = 4;

struct Ising : PartitionFunction {
  static constexpr auto title = "Sum an Ising partition function";
  static constexpr double tolerance = 1e-9;
  using PartitionFunction::PartitionFunction;

  // Only near spins are coupled, for the oracle's sake. The loops take no notice of zeros.
  static Matrix example(int n, Random& random) {
    Matrix model(n, std::vector<double>(n));
    for (int i = 0; i < n; ++i) {
      for (int j = i; j < std::min(i + 1 + coupling_range, n); ++j) {
        model[i][j] = random.real() - 0.5;
      }
    }
    return model;
  }

  // The transfer-matrix method: adds a spin at a time, with a sum for each state of the last few.
  static Answer oracle(const Matrix& model) {
    Answer sums(1 << coupling_range);
    sums[0] = 1;
    for (int i = 0; i < std::ssize(model); ++i) {
      Answer next(sums.size());
      for (std::size_t last = 0; last < sums.size(); ++last) {
        double field = model[i][i];
        for (int back = 0; back < std::min(i, coupling_range); ++back) {
          field += model[i - 1 - back][i] * ((last >> back & 1) != 0 ? 1 : -1);
        }
        next[2 * last % sums.size()] += sums[last] * std::exp(field);
        next[2 * last % sums.size() + 1] += sums[last] * std::exp(-field);
      }
      sums = next;
    }
    return {std::accumulate(sums.begin(), sums.end(), 0.0)};
  }
};

constexpr Workload ising = rivals::workload_of<Ising, true>("ising");

class PlainLoop : public Work {
 public:
  explicit PlainLoop(int n) : n_(n), model_(example_matrix(ising, n)) {
    for (const std::vector<double>& row : model_) flat_.insert(flat_.end(), row.begin(), row.end());
  }

  void prepare(Ranks /*ranks*/) override { sum_ = 0; }
  void run(Ranks ranks, Stopwatch& /*watch*/) {
    ranks_ = ranks;
    sum_ = plain_partition_function(flat_.data(), n_, detail::lowest_state(ranks),
                                    detail::bits_of(ranks));
  }
  // The oracle knows only the whole, so a slice is checked against the loop in lanes.
  void check(Ranks /*ranks*/) override {
    const bool is_whole = ranks_.size() == state_count(n_);
    const double right =
        (is_whole ? Ising::oracle(model_) : run_in_lanes(Ising(model_), ranks_))[0];
    if (std::abs(sum_ - right) <= Ising::tolerance * right) return;
    throw Error(fmt::format("wrong result: it gives {}, not {}", sum_, right));
  }

 private:
  int n_;
  Matrix model_;
  std::vector<double> flat_;
  Ranks ranks_;
  double sum_ = 0;
};

Row plain_row(Size size) {
  const Rank states = state_count(size.n);
  const WorkFactory make_work = work_factory<PlainLoop>(size.n);
  return {
      .name = fmt::format("ising/plain_loop/n:{}", size.n),
      .n = size.n,
      .items = states,
      .label = simd_label(true),
      .presets = size.presets,
      // In a shorter slice, making the loop's table would be much of the work.
      .slicing = {.steps = states,
                  .min_steps = std::min(states, state_count(20)),
                  .kinds = SliceKinds::all_alike},
      .verify =
          [make_work, states] {
            time_once(*make_work(), {0, states});
          },
      .make_work = make_work,
  };
}

}  // namespace

Family ising_family(const Settings& settings) {
  Family family = workload_family(ising, settings);
  family.contestants.push_back(
      {"plain_loop", "tables of energies and the C library's vector exp, with -O3 -ffast-math",
       "no Gray order"});
  family.usual = "plain_loop";
  for (const Size& size : workload_sizes(ising, settings)) family.rows.push_back(plain_row(size));
  return family;
}

}  // namespace gray::suite
