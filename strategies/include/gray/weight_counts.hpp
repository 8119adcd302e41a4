// How many 64-bit words have each weight, which is the number of bits set: for a word at a time, or
// for Lanes of them.
#pragma once

#include <cstdint>

#include "gray/lanes.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace gray {

using CountsByWeight = std::array<std::uint64_t, 65>;

/// An increment for each word. Neighbours in a walk often weigh the same, and an increment waits
/// for the last one of its counter, so lanes have tables of their own.
template <class V>
class WeightCounts {
 public:
  GRAY_LEAF void add(const V& words) {
    const LaneArray<V> lanes = lanes_of(words);
#pragma GCC unroll 16
    for (std::size_t i = 0; i < lanes.size(); ++i) ++tables_[i % tables][std::popcount(lanes[i])];
  }

  CountsByWeight counts() const {
    CountsByWeight sums{};
    for (const CountsByWeight& table : tables_) {
      for (std::size_t weight = 0; weight < sums.size(); ++weight) sums[weight] += table[weight];
    }
    return sums;
  }

 private:
  static constexpr std::size_t tables = std::min(lane_count<V>, 4);
  std::array<CountsByWeight, tables> tables_{};
};

#ifdef __x86_64__
namespace detail {

// Each replaces a word of weight w by 2^w, and one of weight 64 by 0. Without an instruction for
// it, the weight is summed from those of the nibbles, which a shuffle looks up.
inline constexpr long long weights_0_to_7 = 0x0302020102010100;
inline constexpr long long weights_8_to_15 = 0x0403030203020201;

template <class Vector>
[[gnu::target(GRAY_AVX2)]] inline void mark_weight(Isa<LaneTarget::avx2>, Vector& words) {
  const __m256i table = _mm256_broadcastsi128_si256(__m128i{weights_0_to_7, weights_8_to_15});
  const __m256i nibble = _mm256_set1_epi8(15);
  const __m256i bytes = _mm256_shuffle_epi8(table, __m256i(words) & nibble) +
                        _mm256_shuffle_epi8(table, __m256i(words >> 4) & nibble);
  words = Vector(_mm256_sllv_epi64(_mm256_set1_epi64x(1), _mm256_sad_epu8(bytes, __m256i{})));
}

template <class Vector>
[[gnu::target(GRAY_AVX512)]] inline void mark_weight(Isa<LaneTarget::avx512>, Vector& words) {
  const __m512i table =
      _mm512_set4_epi64(weights_8_to_15, weights_0_to_7, weights_8_to_15, weights_0_to_7);
  const __m512i nibble = _mm512_set1_epi8(15);
  const __m512i bytes = _mm512_shuffle_epi8(table, __m512i(words) & nibble) +
                        _mm512_shuffle_epi8(table, __m512i(words >> 4) & nibble);
  const __m512i weights = _mm512_sad_epu8(bytes, __m512i{});
  words = Vector(_mm512_maskz_sllv_epi64(0xFF, _mm512_set1_epi64(1), weights));
}

template <class Vector>
[[gnu::target(GRAY_AVX512_POPCOUNT)]] inline void mark_weight(Isa<LaneTarget::avx512_popcount>,
                                                              Vector& words) {
  const __m512i weights = _mm512_popcnt_epi64(__m512i(words));
  words = Vector(_mm512_maskz_sllv_epi64(0xFF, _mm512_set1_epi64(1), weights));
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
[[gnu::target(GRAY_AVX512)]] inline void add_two(Target, Vector& digit, const Vector& other,
                                                 Vector& carry) {
  constexpr int odd = 0x96;  // truth tables of three inputs
  constexpr int majority = 0xE8;
  const __m512i sum =
      _mm512_ternarylogic_epi64(__m512i(digit), __m512i(other), __m512i(carry), odd);
  carry =
      Vector(_mm512_ternarylogic_epi64(__m512i(digit), __m512i(other), __m512i(carry), majority));
  digit = Vector(sum);
}

}  // namespace detail

/// With no increment for each word. A word of weight w becomes a lone bit at place w, and the 64
/// places are counted at once, in binary: digit d of every count lies in the vectors of level d.
template <class Target, int Vectors>
requires(Target::id !=
         LaneTarget::baseline) class WeightCounts<Lanes<std::uint64_t, Target, Vectors>> {
  using Words = Lanes<std::uint64_t, Target, Vectors>;
  using Vector = typename Words::Vector;

 public:
  GRAY_LEAF void add(const Words& words) {
    Vector carry;
    add_pairs<batch_level>(words.vectors, carry);
    int level = batch_level;
    for (auto before = batches_++; before % 2 != 0; before /= 2, ++level) {
      detail::add_two(Target(), digits_.vectors[level], waiting_.vectors[level], carry);
    }
    waiting_.vectors[level] = carry;
  }

  CountsByWeight counts() const {
    CountsByWeight sums{};
    const std::uint64_t vectors = batches_ * Vectors;
    for (int level = 0; vectors >> level != 0; ++level) {
      tally(sums, digits_.vectors[level], level);
      if ((vectors >> level & 1) != 0) tally(sums, waiting_.vectors[level], level);
    }
    sums[64] =
        batches_ * Words::count - std::accumulate(sums.begin(), sums.end(), std::uint64_t{0});
    return sums;
  }

 private:
  static constexpr int batch_level = std::countr_zero(unsigned{Vectors});

  // Adds 2^Level vectors of words, which leaves one carry into that level.
  template <int Level>
  GRAY_LEAF void add_pairs(const Vector* words, Vector& carry) {
    if constexpr (Level == 0) {
      carry = *words;
      detail::mark_weight(Target(), carry);
    } else {
      Vector other;
      add_pairs<Level - 1>(words, other);
      add_pairs<Level - 1>(words + (1 << (Level - 1)), carry);
      detail::add_two(Target(), digits_.vectors[Level - 1], other, carry);
    }
  }

  static void tally(CountsByWeight& sums, const Vector& digits, int level) {
    for (int lane = 0; lane < Words::in_a_vector; ++lane) {
      for (std::uint64_t places = digits[lane]; places != 0; places &= places - 1) {
        sums[std::countr_zero(places)] += std::uint64_t{1} << level;
      }
    }
  }

  // A vector for each level, which is room for fewer than 2^32 vectors of words.
  Lanes<std::uint64_t, Target, 32> digits_{};
  Lanes<std::uint64_t, Target, 32> waiting_{};  // a carry, until a second comes
  std::uint64_t batches_ = 0;
};
#endif

}  // namespace gray
