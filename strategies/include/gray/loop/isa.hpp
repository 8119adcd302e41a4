// The instruction sets that a loop is compiled for, and the choice among them at run time.
//
// Lanes are the vector extensions of GCC and Clang. Highway would have the user's file include
// itself once for each target. Here a target is a type, whose run() takes the whole loop inline and
// so compiles it for that instruction set, with no flag that could leak into other code.
#pragma once

#include "gray/simd.hpp"

// GRAY_INLINE and GRAY_LEAF mark the functions that must be inlined into a loop, to be compiled for
// its target; the first also inlines what they call.
// Clang's flatten reaches one level, so each level of a driver repeats it. GCC's reaches every
// level, unless the function is cloned or one that is always_inline stands in the way.
#ifndef __clang__
#define GRAY_FLATTEN flatten, noipa
#define GRAY_INLINE
#define GRAY_LEAF
#elif __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
// A sanitizer would take minutes to instrument each unrolled loop.
#define GRAY_FLATTEN noinline
#define GRAY_INLINE
#define GRAY_LEAF
#else
#define GRAY_FLATTEN flatten, noinline
#define GRAY_INLINE __attribute__((always_inline, flatten))
#define GRAY_LEAF __attribute__((always_inline))
#endif

// GRAY_TARGET marks a function that is compiled for an instruction set. GCC must not clone it: a
// clone may take by value the vectors that were references, and a caller that is compiled for
// another instruction set would then pass them in the wrong place.
#ifdef __clang__
#define GRAY_TARGET(features) __attribute__((target(features)))
#else
#define GRAY_TARGET(features) __attribute__((noclone, target(features)))
#endif

namespace gray {

template <LaneTarget>
struct Isa;

// GCC settles the form of a broadcast or a comparison where it is written. Outside a function for
// the target, it would go lane by lane. Each function leaves its result in its first argument,
// because the rules for returning a vector differ between targets.
#define GRAY_ISA(name, vector_bytes, TARGET)                                  \
  template <>                                                                 \
  struct Isa<LaneTarget::name> {                                              \
    static constexpr LaneTarget id = LaneTarget::name;                        \
    static constexpr int bytes = vector_bytes;                                \
    template <class F>                                                        \
    __attribute__((GRAY_FLATTEN)) TARGET static auto run(const F& f) {        \
      return f();                                                             \
    }                                                                         \
    template <class Vector, class T>                                          \
    TARGET static void fill(Vector& a, T each) {                              \
      a = each - Vector{};                                                    \
    }                                                                         \
    template <class Vector>                                                   \
    TARGET static void min(Vector& a, const Vector& b) {                      \
      const Vector x = a, y = b;                                              \
      a = x < y ? x : y;                                                      \
    }                                                                         \
    template <class Vector>                                                   \
    TARGET static void max(Vector& a, const Vector& b) {                      \
      const Vector x = a, y = b;                                              \
      a = x < y ? y : x;                                                      \
    }                                                                         \
    template <class Vector>                                                   \
    TARGET static void equal(Vector& a, const Vector& b) {                    \
      a = __builtin_convertvector(-(a == b), Vector);                         \
    }                                                                         \
    template <class Vector>                                                   \
    TARGET static void less(Vector& a, const Vector& b) {                     \
      a = __builtin_convertvector(-(a < b), Vector);                          \
    }                                                                         \
    template <class Vector>                                                   \
    TARGET static void select(Vector& a, const Vector& b, const Vector& c) {  \
      a = a != Vector{} ? b : c;                                              \
    }                                                                         \
    template <class Mask, class Vector>                                       \
    TARGET static void mask_less(Mask& a, const Vector& b, const Vector& c) { \
      a = Mask(b < c);                                                        \
    }                                                                         \
  }

GRAY_ISA(baseline, 16, );
#ifdef __x86_64__
#define GRAY_AVX2 "avx2,bmi,bmi2,fma,popcnt"
#define GRAY_AVX512 GRAY_AVX2 ",avx512f,avx512bw,avx512dq,avx512vl"
#define GRAY_AVX512_POPCOUNT GRAY_AVX512 ",avx512vpopcntdq"
GRAY_ISA(avx2, 32, GRAY_TARGET(GRAY_AVX2));
GRAY_ISA(avx512, 64, GRAY_TARGET(GRAY_AVX512));
GRAY_ISA(avx512_popcount, 64, GRAY_TARGET(GRAY_AVX512_POPCOUNT));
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

}  // namespace gray
