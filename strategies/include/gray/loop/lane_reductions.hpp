// Functions that look across the lanes, and give one answer. A plain number is one lane.
#pragma once

#include <cstdint>
#include <numeric>
#include <utility>

#include "gray/loop/intrinsics.hpp"
#include "gray/loop/lane_operators.hpp"

namespace gray {
namespace detail {

// Leaves the least of a vector's first 2 * Half lanes in its first.
template <class Target, int Half, class Vector, int... Lane>
GRAY_LEAF inline void fold_to_least(Vector& v, std::integer_sequence<int, Lane...> all) {
  const Vector other = __builtin_shufflevector(v, v, (Lane ^ Half)...);
  Target::min(v, other);
  if constexpr (Half > 1) fold_to_least<Target, Half / 2>(v, all);
}

// Leaves in `lesser` the least of all V's vectors, lane by lane.
template <class V>
GRAY_LEAF inline void least_of_vectors(typename V::Vector& lesser, const V& v) {
  lesser = v.vectors[0];
#pragma GCC unroll 16
  for (int i = 1; i < V::vector_count; ++i) V::TargetIsa::min(lesser, v.vectors[i]);
}

}  // namespace detail

/// The sum of the lanes, rounded to a double. For integers, gray/exact_sum.hpp has an exact one.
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
  typename Lanes<T, Target, Vectors>::Vector lesser;
  detail::least_of_vectors(lesser, v);
  constexpr int lanes = Lanes<T, Target, Vectors>::in_a_vector;
  detail::fold_to_least<Target, lanes / 2>(lesser, std::make_integer_sequence<int, lanes>());
  return lesser[0];
}

/// Whether the condition holds in any lane, as in `any_lane(sum == target)`.
template <class V>
GRAY_LEAF inline bool any_lane(const V& condition) {
  if constexpr (detail::IsLanes<V>) {
    using Bits = typename Lanes<std::uint64_t, typename V::TargetIsa, 1>::Vector;
    const V flags = std::integral<NumberIn<V>> ? condition : condition != 0;
    Bits bits{};
    GRAY_EACH_VECTOR(V, bits |= Bits(flags.vectors[i]));
    return detail::any_bit(typename V::TargetIsa(), bits);
  } else {
    return condition != 0;
  }
}

/// `any_lane(v < limit)`, in half the instructions where the lanes hold small integers.
template <class V, class Limit>
GRAY_LEAF inline bool any_below(const V& v, Limit limit) {
  constexpr bool small_integers = std::integral<Limit> && sizeof(Limit) <= 4;
  if constexpr (detail::IsLanes<V> && std::is_same_v<NumberIn<V>, Limit> && small_integers) {
    using Target = typename V::TargetIsa;
    typename V::Vector lesser, limits;
    detail::least_of_vectors(lesser, v);
    Target::fill(limits, limit);
    return detail::any_less(Target(), lesser, limits);
  } else {
    return any_lane(v < limit);
  }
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
