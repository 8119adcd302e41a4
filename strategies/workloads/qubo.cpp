// qubo: the least x'Qx over binary x, for a square matrix of integers, and the lowest x that has
// it. Max-cut is the case Q = adjacency - degrees, whose least value is minus the cut.
//
// Invariant: x'Qx is `value` + `among`. The first has every term with a bit of the origin, and so
// differs by lane. The second has the pairs of bits that the walk has set, and all lanes share it.
// A flip of bit k touches only the bits below k, which is one bit on average.
#include <limits>

#include "workloads/methods.hpp"

namespace {

using gray::Answer;
using gray::Matrix;
using gray::max_bits;
using gray::State;

class Qubo {
 public:
  static constexpr auto title = "Minimise a quadratic form";
  using Number = std::int32_t;

  explicit Qubo(const Matrix& q) : n_(static_cast<int>(q.size())) {
    gray::require_rows(q, 0, max_bits, q.size());
    gray::require_integers(q, -1e6, 1e6);  // so that no sum leaves 32 bits
    for (int i = 0; i < n_; ++i) {
      own_[i] = static_cast<Number>(q[i][i]);
      for (int j = 0; j < i; ++j)
        pair_[i][j] = pair_[j][i] = static_cast<Number>(q[i][j] + q[j][i]);
    }
  }

  int bits() const { return n_; }

  template <class V>
  Answer run(auto walk) const {
    gray::Origin<V> origin;
    V value{};
    V gain[max_bits]{};  // what each bit adds to `value`
    State set = 0;       // the bits that the walk has set
    Number among = 0;
    Number above[max_bits]{};  // each bit's pairs with those of them that are higher
    Number best = std::numeric_limits<Number>::max();
    State best_x = 0;

    const auto start = [&](gray::Origin<V> from) {
      origin = from;
      for (int bit = 0; bit < n_; ++bit) gain[bit] = own_[bit] + from.sum(pair_[bit]);
      value = value_at(from);
    };
    const auto flip = [&](int bit, bool on) {
      const Number sign = on ? 1 : -1;
      Number pairs = above[bit];
      for (int lower = 0; lower < bit; ++lower) {
        pairs += pair_[bit][lower] & -static_cast<Number>(set >> lower & 1);
        above[lower] += sign * pair_[bit][lower];
      }
      on ? value += gain[bit] : value -= gain[bit];
      among += sign * pairs;
      set ^= State{1} << bit;
    };
    const auto visit = [&] {
      const Number least = gray::least(value);
      if (least + among > best) [[likely]] {
        return;
      }
      const State x = origin.state(gray::find_lane(value, least)) | set;
      best_x = least + among < best ? x : std::min(x, best_x);
      best = least + among;
    };
    walk(start, flip, visit);
    return {static_cast<double>(best), static_cast<double>(best_x)};
  }

  static Answer merge(const Answer& earlier, const Answer& later) {
    return std::min(earlier, later);
  }

  static Matrix example(int n, gray::Random& random) {
    Matrix q(n, std::vector<double>(n));
    for (auto& row : q) {
      for (double& entry : row) entry = random.integer(-100, 100);
    }
    return q;
  }

  // Decides the bits from the top down, so that each x is met in rising order.
  static Answer oracle(const Matrix& q) {
    Answer best{std::numeric_limits<double>::infinity(), 0};
    Matrix costs(q.size() + 1, std::vector<double>(q.size()));  // of each open bit, at each depth
    for (std::size_t i = 0; i < q.size(); ++i) costs[0][i] = q[i][i];
    const auto extend = [&](auto& self, std::size_t open, int depth, double value,
                            double x) -> void {
      if (value < best[0]) best = {value, x};
      for (std::size_t i = 0; i < open; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
          costs[depth + 1][j] = costs[depth][j] + q[i][j] + q[j][i];
        }
        self(self, i, depth + 1, value + costs[depth][i], x + static_cast<double>(State{1} << i));
      }
    };
    extend(extend, q.size(), 0, 0, 0);
    return best;
  }

 private:
  template <class V>
  V value_at(gray::Origin<V> from) const {
    Number shared = 0;
    for (State rest = from.first; rest != 0;) {
      const int bit = std::countr_zero(rest);
      rest &= rest - 1;
      shared += own_[bit] + gray::Origin<Number>{rest}.sum(pair_[bit]);
    }
    const V x = from.each([](State state) { return static_cast<Number>(state); });
    V twice = 0;  // a pair of a lane's own bits is met from both its ends
    for (int bit = from.lane_bit; bit < from.lane_bit + gray::Origin<V>::lane_bits; ++bit) {
      const Number alone = own_[bit] + from.shared().sum(pair_[bit]);
      twice += (2 * alone + from.own().sum(pair_[bit])) * ((x >> bit) & 1);
    }
    return shared + (twice >> 1);
  }

  int n_;
  Number own_[max_bits]{};             // Q[i][i]
  Number pair_[max_bits][max_bits]{};  // Q[i][j] + Q[j][i], and 0 on the diagonal
};

}  // namespace

GRAY_WORKLOAD(Qubo);
