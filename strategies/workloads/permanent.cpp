// permanent: of a real n x n matrix, by Glynn's formula. Give each row but the last a sign;
// multiply the column sums and the signs; take the mean over all 2^(n-1) choices.
//
// Invariant: with bit i set where row i is negated, `sums` holds the column sums and `sign` the
// product of the signs. Each flip rounds the sums once more, so they restart every 4,096 steps.
#include <cmath>
#include <map>

#include "workloads/methods.hpp"

namespace {

using gray::Answer;
using gray::Matrix;
using gray::max_bits;
using gray::State;

class Permanent {
 public:
  static constexpr auto title = "Compute a permanent";
  using Number = double;
  static constexpr int vectors = 4;  // enough chains of products, and the sums still fit L1
  static constexpr int restart_bits = 12;
  static constexpr double tolerance = 1e-9;  // docs/loops.md has the errors that were measured

  explicit Permanent(const Matrix& a) : n_(static_cast<int>(a.size())) {
    gray::require_rows(a, 1, max_bits, a.size());
    for (int row = 0; row < n_; ++row) {
      for (int column = 0; column < n_; ++column) {
        totals_[column] += a[row][column];
        columns_[column][row] = a[row][column];
        steps_[row][false][column] = 2 * a[row][column];
        steps_[row][true][column] = -2 * a[row][column];
      }
    }
  }

  int bits() const { return n_ - 1; }

  template <class V>
  Answer run(auto walk) const {
    V sums[max_bits]{};
    V sign{};
    V terms{};

    const auto start = [&](gray::Origin<V> from) {
      for (int j = 0; j < n_; ++j) sums[j] = totals_[j] - 2 * from.sum(columns_[j]);
      sign = from.each([](State negated) { return std::popcount(negated) % 2 == 0 ? 1.0 : -1.0; });
    };
    const auto flip = [&](int row, bool negated) {
      for (int j = 0; j < n_; ++j) sums[j] += steps_[row][negated][j];
      sign = -sign;
    };
    const auto visit = [&] {
      V product = sign;
      for (int j = 0; j < n_; ++j) product *= sums[j];
      terms += product;
    };
    walk(start, flip, visit);
    return {std::ldexp(gray::total(terms), -bits())};
  }

  static constexpr auto merge = gray::add_answers;

  // A band, which the oracle can expand. The formula takes no notice of zeros.
  static Matrix example(int n, gray::Random& random) {
    Matrix a(n, std::vector<double>(n));
    for (int i = 0; i < n; ++i) {
      for (int j = std::max(i - 4, 0); j < std::min(i + 5, n); ++j) a[i][j] = random.real();
    }
    return a;
  }

  // By the definition, a row at a time, keeping a sum for each set of columns that are taken.
  static Answer oracle(const Matrix& a) {
    std::map<State, double> sums{{0, 1}};
    for (const std::vector<double>& row : a) {
      std::map<State, double> next;
      for (const auto& [taken, sum] : sums) {
        for (std::size_t j = 0; j < row.size(); ++j) {
          if (row[j] != 0 && (taken >> j & 1) == 0) next[taken | State{1} << j] += sum * row[j];
        }
      }
      sums = std::move(next);
    }
    return {sums.empty() ? 0 : sums.begin()->second};
  }

 private:
  int n_;
  double totals_[max_bits]{};
  double columns_[max_bits][max_bits]{};
  alignas(64) double steps_[max_bits][2][max_bits]{};  // what a row's flip, each way, adds
};

}  // namespace

GRAY_WORKLOAD(Permanent);
