// Operations on one vector that the compilers' vector extensions cannot express. Each has a
// portable form, and an overload for every target that has better instructions.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "gray/loop/isa.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace gray::detail {

template <class Vector>
using ElementOf = std::remove_cvref_t<decltype(std::declval<Vector&>()[0])>;

template <class Target>
concept Avx512 = Target::bytes == 64;

/// Whether any bit of the vector is set.
template <class Target, class Vector>
GRAY_LEAF inline bool any_bit(Target, const Vector& bits) {
  using Halves [[gnu::vector_size(16)]] = std::uint64_t;
  return (Halves(bits)[0] | Halves(bits)[1]) != 0;
}

/// a = a * b + c, rounded once.
template <class Target, class Vector>
GRAY_LEAF inline void multiply_add(Target, Vector& a, const Vector& b, const Vector& c) {
  constexpr int lanes = sizeof(Vector) / sizeof(ElementOf<Vector>);
  for (int lane = 0; lane < lanes; ++lane) a[lane] = std::fma(a[lane], b[lane], c[lane]);
}

/// Replaces each byte of a vector of unsigned integers by the number of its bits that are set.
template <class Target, class Vector>
GRAY_LEAF inline void popcount_bytes(Target, Vector& words) {
  constexpr auto ones = static_cast<ElementOf<Vector>>(~0ULL);
  words -= (words >> 1) & (ones / 3);
  words = (words & (ones / 5)) + ((words >> 2) & (ones / 5));
  words = (words + (words >> 4)) & (ones / 17);
}

/// Replaces each lane by the sum of its bytes, which must be below 256.
template <class Target, class Vector>
GRAY_LEAF inline void sum_bytes(Target, Vector& words) {
  constexpr int bits = 8 * sizeof(ElementOf<Vector>);
  for (int shift = 8; shift < bits; shift *= 2) words += words >> shift;
  words &= 255;
}

#ifdef __x86_64__
template <class Vector>
GRAY_TARGET(GRAY_AVX2)
inline bool any_bit(Isa<LaneTarget::avx2>, const Vector& bits) {
  return _mm256_testz_si256(__m256i(bits), __m256i(bits)) == 0;
}

template <Avx512 Target, class Vector>
GRAY_TARGET(GRAY_AVX512)
inline bool any_bit(Target, const Vector& bits) {
  return _mm512_test_epi32_mask(__m512i(bits), __m512i(bits)) != 0;
}

template <class Vector>
concept OfInt32 = std::is_same_v<ElementOf<Vector>, std::int32_t>;

// The portable form would turn the comparison's mask into a vector, and that into a mask again.
template <Avx512 Target, OfInt32 Vector>
GRAY_TARGET(GRAY_AVX512)
inline bool any_less(Target, const Vector& a, const Vector& b) {
  return _mm512_cmplt_epi32_mask(__m512i(a), __m512i(b)) != 0;
}

template <class Vector>
GRAY_TARGET(GRAY_AVX2)
inline void multiply_add(Isa<LaneTarget::avx2>, Vector& a, const Vector& b, const Vector& c) {
  if constexpr (std::is_same_v<ElementOf<Vector>, float>) {
    a = _mm256_fmadd_ps(a, b, c);
  } else {
    a = _mm256_fmadd_pd(a, b, c);
  }
}

template <Avx512 Target, class Vector>
GRAY_TARGET(GRAY_AVX512)
inline void multiply_add(Target, Vector& a, const Vector& b, const Vector& c) {
  if constexpr (std::is_same_v<ElementOf<Vector>, float>) {
    a = _mm512_fmadd_ps(a, b, c);
  } else {
    a = _mm512_fmadd_pd(a, b, c);
  }
}

// A byte shuffle looks up the number of bits set in each half of a byte.
inline constexpr long long weights_0_to_7 = 0x0302020102010100;
inline constexpr long long weights_8_to_15 = 0x0403030203020201;

template <class Vector>
GRAY_TARGET(GRAY_AVX2)
inline void popcount_bytes(Isa<LaneTarget::avx2>, Vector& words) {
  const __m256i table = _mm256_broadcastsi128_si256(__m128i{weights_0_to_7, weights_8_to_15});
  const __m256i nibble = _mm256_set1_epi8(15);
  words = Vector(_mm256_shuffle_epi8(table, __m256i(words) & nibble) +
                 _mm256_shuffle_epi8(table, __m256i(words >> 4) & nibble));
}

template <Avx512 Target, class Vector>
GRAY_TARGET(GRAY_AVX512)
inline void popcount_bytes(Target, Vector& words) {
  const __m512i table =
      _mm512_set4_epi64(weights_8_to_15, weights_0_to_7, weights_8_to_15, weights_0_to_7);
  const __m512i nibble = _mm512_set1_epi8(15);
  words = Vector(_mm512_shuffle_epi8(table, __m512i(words) & nibble) +
                 _mm512_shuffle_epi8(table, __m512i(words >> 4) & nibble));
}

template <class Vector>
concept Of64Bits = sizeof(ElementOf<Vector>) == 8;

template <Of64Bits Vector>
GRAY_TARGET(GRAY_AVX2)
inline void sum_bytes(Isa<LaneTarget::avx2>, Vector& words) {
  words = Vector(_mm256_sad_epu8(__m256i(words), __m256i{}));
}

template <Avx512 Target, Of64Bits Vector>
GRAY_TARGET(GRAY_AVX512)
inline void sum_bytes(Target, Vector& words) {
  words = Vector(_mm512_sad_epu8(__m512i(words), __m512i{}));
}

template <class Vector>
requires(sizeof(ElementOf<Vector>) >= 4) GRAY_TARGET(GRAY_AVX512_POPCOUNT)
inline void popcount_lanes(Isa<LaneTarget::avx512_popcount>, Vector& words) {
  const auto bits = __m512i(words);
  words = Vector(Of64Bits<Vector> ? _mm512_popcnt_epi64(bits) : _mm512_popcnt_epi32(bits));
}
#endif

/// Whether any lane of a is less than the same lane of b.
template <class Target, class Vector>
GRAY_LEAF inline bool any_less(Target target, const Vector& a, const Vector& b) {
  Vector less;
  Target::mask_less(less, a, b);
  return any_bit(target, less);
}

/// Replaces each lane of a vector of unsigned integers by the number of its bits that are set.
template <class Target, class Vector>
GRAY_LEAF inline void popcount_lanes(Target target, Vector& words) {
  popcount_bytes(target, words);
  sum_bytes(target, words);
}

}  // namespace gray::detail
