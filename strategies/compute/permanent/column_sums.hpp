// The state of every loop over Glynn's formula. Each row but the last has a sign, and is negated
// where its bit is set; the state is the sum of each column, and the product of the signs.
//
// No vector is ever updated. The rows whose bits number the lanes never flip, so their part of a
// sum is a constant. The other rows' part is one plain number that all lanes share.
#pragma once

#include <vector>

#include "gray/loop.hpp"

namespace gray::compute {

inline constexpr int max_permanent_rows = max_loop_bits + 1;

/// A matrix, laid out for ColumnSums. It may be wider than it is high. Its entries must be so
/// coarse that a column's sum is exact with any signs: the sums then never drift.
class SignedRows {
 public:
  explicit SignedRows(const std::vector<std::vector<double>>& rows);

  int bits() const { return std::max(height_ - 1, 0); }
  int height() const { return height_; }
  int width() const { return width_; }
  /// The width, rounded up so that whole vectors can update the shared sums.
  int padded_width() const { return (width_ + 7) / 8 * 8; }

  double total(int column) const { return totals_[column]; }
  std::span<const double> column(int column) const { return columns_[column]; }
  /// What a flip of the row adds to each sum.
  const double* step(int row, bool negated) const {
    return &steps_[static_cast<std::size_t>(2 * row + negated) * padded_width()];
  }

 private:
  int height_;
  int width_;
  std::vector<double> totals_;
  std::vector<std::vector<double>> columns_;
  std::vector<double> steps_;
};

/// The product of the rows' signs.
inline int sign_of(State64 negated) { return std::popcount(negated) % 2 == 0 ? 1 : -1; }

/// One vector of V's lanes, and how many V has. A plain number counts as one vector.
template <class V>
struct VectorsOf {
  using One = V;
  static constexpr int count = 1;
};
template <class Target, int Vectors>
struct VectorsOf<Lanes<double, Target, Vectors>> {
  using One = Lanes<double, Target, 1>;
  static constexpr int count = Vectors;
};

/// It gives the sums a vector at a time. A loop that finishes its work on one vector before it
/// loads the next needs few registers, and AVX2 has only sixteen.
template <class V, int MostColumns>
class ColumnSums {
 public:
  using Vector = typename VectorsOf<V>::One;
  static constexpr int vectors = VectorsOf<V>::count;

  explicit ColumnSums(const SignedRows& rows) : rows_(rows) {}

  GRAY_LEAF void start(Origin64<V> from) {
    std::fill(shared_ + rows_.width(), shared_ + rows_.padded_width(), 0);
    for (int j = 0; j < rows_.width(); ++j) {
      shared_[j] = rows_.total(j) - 2 * from.shared().sum(rows_.column(j));
      if constexpr (lane_count<V> != 1) {
        const V own = -2 * from.own().sum(rows_.column(j));
        GRAY_EACH_VECTOR(V, own_[j][i].vectors[0] = own.vectors[i]);
      }
    }
    shared_sign_ = sign_of(from.first);
  }

  GRAY_LEAF void flip(int row, bool negated) {
    const double* const step = rows_.step(row, negated);
    const int width = rows_.width();
    for (int j = 0; j < width; j += at_once) {
      *reinterpret_cast<Chunk*>(shared_ + j) += *reinterpret_cast<const Chunk*>(step + j);
    }
    shared_sign_ = -shared_sign_;
  }

  GRAY_LEAF Vector sum(int column, int vector) const {
    if constexpr (lane_count<V> == 1) {
      return shared_[column];
    } else {
      return own_[column][vector] + shared_[column];
    }
  }

  /// Adds up a term for each vector, times the product of its signs. That leaves out the rows that
  /// number the lanes within a vector, so a loop ends by multiplying each lane by sign_of() its
  /// number. For eight vectors it rounds three times.
  template <int Count = vectors>
  GRAY_LEAF Vector signed_sum(const Vector* terms) const {
    if constexpr (Count == 1) {
      return terms[0] * shared_sign_;
    } else {
      Vector halved[Count / 2];
#pragma GCC unroll 8
      for (int i = 0; i < Count / 2; ++i) halved[i] = terms[i] - terms[Count / 2 + i];
      return signed_sum<Count / 2>(halved);
    }
  }

 private:
  // The sums that flip() updates at once. For one lane, GCC would vectorise a plain loop with 512
  // bits, and the scalar work around it then runs up to 1.8 times slower on a Xeon.
  static constexpr int at_once = std::max(lane_count<Vector>, 4);
  using Chunk [[gnu::vector_size(at_once * sizeof(double)), gnu::aligned(sizeof(double))]] = double;

  const SignedRows& rows_;
  double shared_sign_ = 1;
  alignas(64) double shared_[MostColumns];
  Vector own_[MostColumns][vectors];
};

}  // namespace gray::compute
