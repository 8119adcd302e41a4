// Numbers side by side, for a loop that is written once: its type V is a plain number, or Lanes.
//
// These are the vector extensions of GCC and Clang. Highway would have the user's file include
// itself once for each target. Here a target is a type, whose run() takes the whole loop inline and
// so compiles it for that instruction set, with no flag that could leak into other code.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "gray/simd.hpp"

// Clang's flatten reaches one level, so each level of a driver repeats it. GCC's reaches every
// level, unless the function is cloned or one that is always_inline stands in the way.
#ifdef __clang__
#define GRAY_FLATTEN flatten, noinline
#define GRAY_INLINE __attribute__((always_inline, flatten))
#define GRAY_LEAF __attribute__((always_inline))
#else
#define GRAY_FLATTEN flatten, noipa
#define GRAY_INLINE
#define GRAY_LEAF
#endif

namespace gray {

template <LaneTarget>
struct Isa;

// GCC settles the form of a broadcast or a comparison where it is written. Outside a function for
// the target, it would go lane by lane.
#define GRAY_ISA(name, vector_bytes, ...)                                        \
  template <>                                                                    \
  struct Isa<LaneTarget::name> {                                                 \
    static constexpr LaneTarget id = LaneTarget::name;                           \
    static constexpr int bytes = vector_bytes;                                   \
    template <class F>                                                           \
    __attribute__((GRAY_FLATTEN, __VA_ARGS__)) static auto run(const F& f) {     \
      return f();                                                                \
    }                                                                            \
    template <class Vector, class T>                                             \
    __attribute__((__VA_ARGS__)) static void fill(Vector& a, T each) {           \
      a = each - Vector{};                                                       \
    }                                                                            \
    template <class Vector>                                                      \
    __attribute__((__VA_ARGS__)) static void min(Vector& a, const Vector& b) {   \
      const Vector x = a, y = b;                                                 \
      a = x < y ? x : y;                                                         \
    }                                                                            \
    template <class Vector>                                                      \
    __attribute__((__VA_ARGS__)) static void equal(Vector& a, const Vector& b) { \
      a = __builtin_convertvector(-(a == b), Vector);                            \
    }                                                                            \
    template <class Vector>                                                      \
    __attribute__((__VA_ARGS__)) static void less(Vector& a, const Vector& b) {  \
      a = __builtin_convertvector(-(a < b), Vector);                             \
    }                                                                            \
  }

GRAY_ISA(baseline, 16, );
#ifdef __x86_64__
#define GRAY_AVX2 "avx2,bmi,bmi2,fma,popcnt"
#define GRAY_AVX512 GRAY_AVX2 ",avx512f,avx512bw,avx512dq,avx512vl"
#define GRAY_AVX512_POPCOUNT GRAY_AVX512 ",avx512vpopcntdq"
GRAY_ISA(avx2, 32, target(GRAY_AVX2));
GRAY_ISA(avx512, 64, target(GRAY_AVX512));
GRAY_ISA(avx512_popcount, 64, target(GRAY_AVX512_POPCOUNT));
#endif
#undef GRAY_ISA

/// Calls `f(Isa<...>())` for lane_target(), or for `Most` if that is less.
template <LaneTarget Most = LaneTarget::avx512_popcount, class F>
auto with_isa(const F& f) {
#ifdef __x86_64__
  if constexpr (Most != LaneTarget::baseline) {
    constexpr auto next = static_cast<LaneTarget>(static_cast<int>(Most) - 1);
    return lane_target() >= Most ? f(Isa<Most>()) : with_isa<next>(f);
  } else
#endif
    return f(Isa<LaneTarget::baseline>());
}

/// Several vectors of T, with the arithmetic of one T. A plain T stands for itself in every lane.
template <class T, class Target, int Vectors>
struct alignas(Target::bytes) Lanes {
  static_assert(Vectors >= 2 && std::has_single_bit(unsigned{Vectors}));
  using Vector [[gnu::vector_size(Target::bytes)]] = T;
  static constexpr int in_a_vector = Target::bytes / sizeof(T);
  static constexpr int count = Vectors * in_a_vector;

  Lanes() = default;
  GRAY_LEAF Lanes(T each) {
#pragma GCC unroll 16
    for (Vector& vector : vectors) Target::fill(vector, each);
  }

#define GRAY_OPERATOR(op)                                                                          \
  GRAY_LEAF Lanes& operator op##=(const Lanes& other) {                                            \
    _Pragma("GCC unroll 16") for (int i = 0; i < Vectors; ++i) vectors[i] op## = other.vectors[i]; \
    return *this;                                                                                  \
  }                                                                                                \
  GRAY_LEAF friend Lanes operator op(const Lanes& a, const Lanes& b) {                             \
    Lanes result = a;                                                                              \
    return result op## = b;                                                                        \
  }
  GRAY_OPERATOR(+)
  GRAY_OPERATOR(-)
  GRAY_OPERATOR(*)
  GRAY_OPERATOR(/)
  GRAY_OPERATOR(&)
  GRAY_OPERATOR(|)
  GRAY_OPERATOR(^)
  GRAY_OPERATOR(<<)
  GRAY_OPERATOR(>>)
#undef GRAY_OPERATOR
  GRAY_LEAF Lanes operator-() const { return T{0} - *this; }

  // A comparison gives 1 or 0 in each lane.
  GRAY_LEAF friend Lanes operator==(const Lanes& a, const Lanes& b) {
    Lanes result = a;
#pragma GCC unroll 16
    for (int i = 0; i < Vectors; ++i) Target::equal(result.vectors[i], b.vectors[i]);
    return result;
  }
  GRAY_LEAF friend Lanes operator<(const Lanes& a, const Lanes& b) {
    Lanes result = a;
#pragma GCC unroll 16
    for (int i = 0; i < Vectors; ++i) Target::less(result.vectors[i], b.vectors[i]);
    return result;
  }
  GRAY_LEAF friend Lanes operator>(const Lanes& a, const Lanes& b) { return b < a; }
  GRAY_LEAF friend Lanes operator!=(const Lanes& a, const Lanes& b) { return 1 - (a == b); }
  GRAY_LEAF friend Lanes operator<=(const Lanes& a, const Lanes& b) { return (a < b) + (a == b); }
  GRAY_LEAF friend Lanes operator>=(const Lanes& a, const Lanes& b) { return b <= a; }

  Vector vectors[Vectors];
};

namespace detail {

template <class V>
struct LanesOf {
  using Array = std::array<V, 1>;
};
template <class T, class Target, int Vectors>
struct LanesOf<Lanes<T, Target, Vectors>> {
  using Array = std::array<T, Lanes<T, Target, Vectors>::count>;
};

// Leaves the least of a vector's first 2 * Half lanes in its first.
template <class Target, int Half, class Vector, int... Lane>
GRAY_LEAF inline void fold_to_least(Vector& v, std::integer_sequence<int, Lane...> all) {
  const Vector other = __builtin_shufflevector(v, v, (Lane ^ Half)...);
  Target::min(v, other);
  if constexpr (Half > 1) fold_to_least<Target, Half / 2>(v, all);
}

}  // namespace detail

/// V's lanes, as a std::array. A plain number is one lane.
template <class V>
using LaneArray = typename detail::LanesOf<V>::Array;

template <class V>
inline constexpr int lane_count = std::tuple_size_v<LaneArray<V>>;

/// For what is rare, or done once: it goes through memory.
template <class V>
GRAY_LEAF inline LaneArray<V> lanes_of(const V& v) {
  LaneArray<V> lanes;
  if constexpr (lane_count<V> == 1) {
    lanes[0] = v;
  } else {
    // A vector at a time, or GCC would keep `v` itself in memory.
#pragma GCC unroll 16
    for (int i = 0; i < V::count / V::in_a_vector; ++i) {
      const typename V::Vector vector = v.vectors[i];
      std::memcpy(&lanes[i * V::in_a_vector], &vector, sizeof vector);
    }
  }
  return lanes;
}

/// The reverse.
template <class V>
GRAY_LEAF inline V from_lanes(const LaneArray<V>& lanes) {
  V v;
  if constexpr (lane_count<V> == 1) {
    v = lanes[0];
  } else {
#pragma GCC unroll 16
    for (int i = 0; i < V::count / V::in_a_vector; ++i) {
      typename V::Vector vector;
      std::memcpy(&vector, &lanes[i * V::in_a_vector], sizeof vector);
      v.vectors[i] = vector;
    }
  }
  return v;
}

template <class V>
GRAY_LEAF inline double total(const V& v) {
  const LaneArray<V> lanes = lanes_of(v);
  return std::accumulate(lanes.begin(), lanes.end(), 0.0);
}

template <class T>
GRAY_LEAF inline T least(T number) {
  return number;
}

template <class T, class Target, int Vectors>
GRAY_LEAF inline T least(const Lanes<T, Target, Vectors>& v) {
  auto lesser = v.vectors[0];
#pragma GCC unroll 16
  for (int i = 1; i < Vectors; ++i) Target::min(lesser, v.vectors[i]);
  constexpr int lanes = Lanes<T, Target, Vectors>::in_a_vector;
  detail::fold_to_least<Target, lanes / 2>(lesser, std::make_integer_sequence<int, lanes>());
  return lesser[0];
}

/// The first lane that holds that number.
template <class V, class T>
GRAY_LEAF inline int find_lane(const V& v, T number) {
  const LaneArray<V> lanes = lanes_of(v);
  int lane = 0;
  while (lane + 1 < lane_count<V> && lanes[lane] != number) ++lane;
  return lane;
}

}  // namespace gray
