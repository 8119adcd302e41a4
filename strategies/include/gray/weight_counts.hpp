// How many words have each weight, which is the number of bits set: for a word at a time, or for
// Lanes of them. A word has 64 bits, or several parts of 64 bits each.
#pragma once

#include <cstdint>

#include "gray/lanes.hpp"

namespace gray {

using CountsByWeight = std::array<std::uint64_t, 65>;

/// An increment for each word. Neighbours in a walk often weigh the same, and an increment waits
/// for the last one of its counter, so lanes have tables of their own.
template <class V, int Parts = 1>
class WeightCounts {
 public:
  using Counts = std::array<std::uint64_t, 64 * Parts + 1>;

  template <std::convertible_to<V>... Part>
  requires(sizeof...(Part) == Parts) GRAY_LEAF void add(const Part&... parts) {
    const std::array<LaneArray<V>, Parts> lanes{lanes_of<V>(parts)...};
#pragma GCC unroll 16
    for (int lane = 0; lane < lane_count<V>; ++lane) {
      int weight = 0;
      for (const LaneArray<V>& part : lanes) weight += std::popcount(part[lane]);
      ++tables_[lane % tables][weight];
    }
  }

  Counts counts() const {
    Counts sums{};
    for (const Counts& table : tables_) {
      for (std::size_t weight = 0; weight < sums.size(); ++weight) sums[weight] += table[weight];
    }
    return sums;
  }

 private:
  static constexpr int tables = std::min(lane_count<V>, 4);
  std::array<Counts, tables> tables_{};
};

#ifdef __x86_64__
namespace detail {

// Replaces each w by 2^w, or by 0 if w is not from 0 to 63.
template <class Vector>
GRAY_TARGET(GRAY_AVX2)
inline void power_of_two(Isa<LaneTarget::avx2>, Vector& places) {
  places = Vector(_mm256_sllv_epi64(_mm256_set1_epi64x(1), __m256i(places)));
}

template <class Target, class Vector>
GRAY_TARGET(GRAY_AVX512)
inline void power_of_two(Target, Vector& places) {
  places = Vector(_mm512_maskz_sllv_epi64(0xFF, _mm512_set1_epi64(1), __m512i(places)));
}

// A full adder in every bit: adds `other` and `carry` to the digit, and leaves the new carry.
template <class Vector>
GRAY_LEAF inline void add_two(Isa<LaneTarget::avx2>, Vector& digit, const Vector& other,
                              Vector& carry) {
  const Vector odd = digit ^ other;
  const Vector sum = odd ^ carry;
  carry = (digit & other) | (odd & carry);
  digit = sum;
}

template <class Target, class Vector>
GRAY_TARGET(GRAY_AVX512)
inline void add_two(Target, Vector& digit, const Vector& other, Vector& carry) {
  constexpr int odd = 0x96;  // truth tables of three inputs
  constexpr int majority = 0xE8;
  const __m512i sum =
      _mm512_ternarylogic_epi64(__m512i(digit), __m512i(other), __m512i(carry), odd);
  carry =
      Vector(_mm512_ternarylogic_epi64(__m512i(digit), __m512i(other), __m512i(carry), majority));
  digit = Vector(sum);
}

}  // namespace detail

/// With no increment for each word. A word of weight w becomes a lone bit at place w, and all the
/// places are counted at once, in binary: digit d of every count lies in the vectors of level d.
/// A vector's lanes hold 64 places, so a level has one vector for each part of a word.
template <class Target, int Vectors, int Parts>
requires(Target::id !=
         LaneTarget::baseline) class WeightCounts<Lanes<std::uint64_t, Target, Vectors>, Parts> {
  using Words = Lanes<std::uint64_t, Target, Vectors>;
  using Vector = typename Words::Vector;

 public:
  using Counts = std::array<std::uint64_t, 64 * Parts + 1>;

  template <std::convertible_to<Words>... Part>
  requires(sizeof...(Part) == Parts) GRAY_LEAF void add(const Part&... parts) {
    Places carry;
    add_pairs<batch_level, 0>(carry, static_cast<const Words&>(parts)...);
    int level = batch_level;
    for (auto before = batches_++; before % 2 != 0; before /= 2, ++level) {
      add_to_level(level, waiting_[level], carry);
    }
    // After a copy of the whole struct, GCC would load batches_ from memory again at every step.
#pragma GCC unroll 16
    for (int part = 0; part < Parts; ++part) waiting_[level].vectors[part] = carry.vectors[part];
  }

  Counts counts() const {
    Counts sums{};
    const std::uint64_t vectors = batches_ * Vectors;
    for (int level = 0; vectors >> level != 0; ++level) {
      tally(sums, digits_[level], level);
      if ((vectors >> level & 1) != 0) tally(sums, waiting_[level], level);
    }
    // The words with every bit set have no place.
    sums.back() =
        batches_ * Words::count - std::accumulate(sums.begin(), sums.end(), std::uint64_t{0});
    return sums;
  }

 private:
  struct alignas(Target::bytes) Places {
    Vector vectors[Parts];
  };

  static constexpr int batch_level = std::countr_zero(unsigned{Vectors});

  GRAY_LEAF static void add_weights(Vector& weights, const Vector& part) {
    Vector counted = part;
    detail::popcount_lanes(Target(), counted);
    weights += counted;
  }

  // Adds 2^Level vectors of words, from the one numbered First. That leaves a carry into the level.
  template <int Level, int First, class... Part>
  GRAY_LEAF void add_pairs(Places& carry, const Part&... parts) {
    if constexpr (Level == 0) {
      Vector weights{};
      (add_weights(weights, parts.vectors[First]), ...);
#pragma GCC unroll 16
      for (int part = 0; part < Parts; ++part) {
        carry.vectors[part] = weights - std::uint64_t{64} * part;
        detail::power_of_two(Target(), carry.vectors[part]);
      }
    } else {
      Places other;
      add_pairs<Level - 1, First>(other, parts...);
      add_pairs<Level - 1, First + (1 << (Level - 1))>(carry, parts...);
      add_to_level(Level - 1, other, carry);
    }
  }

  GRAY_LEAF void add_to_level(int level, const Places& other, Places& carry) {
#pragma GCC unroll 16
    for (int part = 0; part < Parts; ++part) {
      detail::add_two(Target(), digits_[level].vectors[part], other.vectors[part],
                      carry.vectors[part]);
    }
  }

  static void tally(Counts& sums, const Places& digits, int level) {
    for (int part = 0; part < Parts; ++part) {
      for (int lane = 0; lane < Words::in_a_vector; ++lane) {
        for (std::uint64_t bits = digits.vectors[part][lane]; bits != 0; bits &= bits - 1) {
          sums[64 * part + std::countr_zero(bits)] += std::uint64_t{1} << level;
        }
      }
    }
  }

  // The levels have room for the 2^30 visits of a run, however many vectors each has.
  static constexpr int levels = batch_level + 32;
  Places digits_[levels]{};
  Places waiting_[levels]{};  // a carry, until a second comes
  std::uint64_t batches_ = 0;
};
#endif

}  // namespace gray
