// weights: how many words of a binary linear code have each weight. The matrix is its generator: n
// rows of up to 64 zeros and ones.
//
// Invariant: `word` is the XOR of the rows whose bits are set.
#include "gray/weight_counts.hpp"
#include "workloads/methods.hpp"

namespace {

using gray::Answer;
using gray::Matrix;
using gray::State;

class Weights {
 public:
  static constexpr auto title = "Count a code's weights";
  using Number = std::uint64_t;

  explicit Weights(const Matrix& generator) : length_(generator.empty() ? 0 : generator[0].size()) {
    if (length_ > 64) throw gray::Error("the code is longer than 64 bits");
    gray::require_rows(generator, 0, gray::max_bits, length_);
    gray::require_integers(generator, 0, 1);
    for (const std::vector<double>& row : generator) {
      for (const double digit : row) rows_[n_] = 2 * rows_[n_] + static_cast<Number>(digit);
      ++n_;
    }
  }

  int bits() const { return n_; }

  template <class V>
  Answer run(auto walk) const {
    V word{};
    gray::WeightCounts<V> weights;
    walk([&](gray::Origin<V> from) { word = from.each([this](State x) { return word_of(x); }); },
         [&](int row, bool /*on*/) { word ^= rows_[row]; }, [&] { weights.add(word); });
    const gray::CountsByWeight counts = weights.counts();
    return {counts.begin(), counts.begin() + length_ + 1};
  }

  static constexpr auto merge = gray::add_answers;

  static Matrix example(int n, gray::Random& random) {
    Matrix generator(n, std::vector<double>(64));
    for (auto& row : generator) {
      for (double& digit : row) digit = random.integer(0, 1);
    }
    return generator;
  }

  // Lists the words that each half of the rows spans, and adds every one to every other.
  static Answer oracle(const Matrix& generator) {
    const Weights code(generator);
    std::vector<Number> halves[2]{{0}, {0}};
    for (int row = 0; row < code.n_; ++row) {
      std::vector<Number>& half = halves[row % 2];
      for (std::size_t i = half.size(); i-- > 0;) half.push_back(half[i] ^ code.rows_[row]);
    }
    Answer counts(code.length_ + 1);
    for (const Number a : halves[0]) {
      for (const Number b : halves[1]) ++counts[std::popcount(a ^ b)];
    }
    return counts;
  }

 private:
  Number word_of(State x) const {
    Number word = 0;
    for (; x != 0; x &= x - 1) word ^= rows_[std::countr_zero(x)];
    return word;
  }

  std::size_t length_;
  int n_ = 0;
  Number rows_[gray::max_bits]{};
};

}  // namespace

GRAY_WORKLOAD(Weights);
