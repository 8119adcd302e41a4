// The reflected Gray code itself: states from ranks and back, a range of states, and an unrolled
// loop over the flips. This header stands alone, so it can be pasted into any C++20 program.
#ifndef GRAY_CORE_HPP  // pasted into a main file, #pragma once would draw a warning
#define GRAY_CORE_HPP

#include <bit>
#include <compare>
#include <concepts>
#include <cstdint>
#include <iterator>
#include <limits>
#include <ranges>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace gray {

template <std::unsigned_integral T>
inline constexpr int bits_in = std::numeric_limits<T>::digits;

namespace detail {

template <class T>
constexpr T low_bits(int n) noexcept {
  return static_cast<T>(n >= bits_in<T> ? ~T{0} : n <= 0 ? 0 : (T{1} << n) - 1);
}

constexpr void require_width(int n, int most) {
  if (n < 0 || n > most) throw std::out_of_range("gray: n is negative, or too wide for the type");
}

// A signed type that holds the number of values of T, which T itself does not.
#ifdef __SIZEOF_INT128__
__extension__ using Widest = __int128;
#else
using Widest = std::int64_t;
#endif
template <class T>
using Distance = std::conditional_t<(bits_in<T> < 64), std::int64_t, Widest>;

}  // namespace detail

/// The state at a rank.
template <std::unsigned_integral T>
constexpr T encode(T rank) noexcept {
  return static_cast<T>(rank ^ (rank >> 1));
}

/// The rank of a state: each bit is the XOR of the state's bits from there up.
template <std::unsigned_integral T>
constexpr T decode(T state) noexcept {
  for (int shift = 1; shift < bits_in<T>; shift *= 2) state ^= static_cast<T>(state >> shift);
  return state;
}

/// The state after this one in the n-bit cycle. After the last comes 0.
template <std::unsigned_integral T>
constexpr T next(T state, int n = bits_in<T>) noexcept {
  return encode(static_cast<T>((decode(state) + 1U) & detail::low_bits<T>(n)));
}

/// The state before this one in the n-bit cycle. Before 0 comes the last.
template <std::unsigned_integral T>
constexpr T prev(T state, int n = bits_in<T>) noexcept {
  return encode(static_cast<T>((decode(state) - 1U) & detail::low_bits<T>(n)));
}

/// The bit that flips on the way to a rank of the n-bit cycle. The way to 2^n, or to 0, closes it.
template <std::unsigned_integral T>
constexpr int flip_index(T rank, int n = bits_in<T>) noexcept {
  const int lowest = std::countr_zero(rank);
  return lowest < n ? lowest : n - 1;
}

/// A random-access iterator over states. It is a rank, and makes the state when it is read.
template <std::unsigned_integral T>
class StateIterator {
 public:
  using value_type = T;
  using difference_type = detail::Distance<T>;
  using iterator_concept = std::random_access_iterator_tag;
  using iterator_category = std::input_iterator_tag;  // the older categories promise references

  constexpr StateIterator() = default;
  constexpr explicit StateIterator(difference_type rank) : rank_(rank) {}

  constexpr T operator*() const { return encode(static_cast<T>(rank_)); }
  constexpr T operator[](difference_type by) const { return *(*this + by); }

  constexpr StateIterator& operator+=(difference_type by) { return *this = *this + by; }
  constexpr StateIterator& operator-=(difference_type by) { return *this = *this - by; }
  constexpr StateIterator& operator++() { return *this += 1; }
  constexpr StateIterator& operator--() { return *this -= 1; }
  constexpr StateIterator operator++(int) { return StateIterator(rank_++); }
  constexpr StateIterator operator--(int) { return StateIterator(rank_--); }

  constexpr StateIterator operator+(difference_type by) const { return StateIterator(rank_ + by); }
  constexpr StateIterator operator-(difference_type by) const { return StateIterator(rank_ - by); }
  constexpr difference_type operator-(StateIterator from) const { return rank_ - from.rank_; }
  friend constexpr StateIterator operator+(difference_type by, StateIterator it) { return it + by; }
  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that orderings compare with.
  constexpr std::strong_ordering operator<=>(const StateIterator&) const = default;

 private:
  difference_type rank_ = 0;
};

/// The states at the ranks from `first` up to, and not including, `end`. It owns nothing.
// Not a ranges::view_interface, which Clang before 16 cannot compile with libstdc++.
template <std::unsigned_integral T>
class StateView : public std::ranges::view_base {
 public:
  using Distance = detail::Distance<T>;

  constexpr StateView() = default;
  constexpr StateView(Distance first, Distance end)
      : begin_(first), end_(end < first ? first : end) {}

  constexpr StateIterator<T> begin() const { return begin_; }
  constexpr StateIterator<T> end() const { return end_; }
  constexpr bool empty() const { return begin_ == end_; }
  constexpr Distance size() const { return end_ - begin_; }
  constexpr T operator[](Distance index) const { return begin_[index]; }
  constexpr T front() const { return *begin_; }
  constexpr T back() const { return end_[-1]; }

 private:
  StateIterator<T> begin_;
  StateIterator<T> end_;
};

/// All 2^n states, in order. Throws std::out_of_range unless they fit in T.
template <std::unsigned_integral T = std::uint32_t>
constexpr StateView<T> states(int n) {
  using Distance = detail::Distance<T>;
  detail::require_width(n, bits_in<T>);
  detail::require_width(n, 8 * sizeof(Distance) - 2);  // binds only without a 128-bit integer
  return {0, Distance{1} << n};
}

namespace detail {

template <class F, class... Arguments>
[[gnu::always_inline, gnu::flatten]] constexpr bool goes_on(F& f, Arguments... arguments) {
  if constexpr (std::is_same_v<std::invoke_result_t<F&, Arguments...>, bool>) {
    return f(arguments...);
  } else {
    f(arguments...);
    return true;
  }
}

template <class F, class Bit>
[[gnu::always_inline]] constexpr bool flip(F& f, Bit bit, bool on) {
  if constexpr (std::is_invocable_v<F&, Bit>) {
    return goes_on(f, bit);
  } else {
    return goes_on(f, bit, on);
  }
}

// The flip that leads to a rank. It sets its bit unless the rank has the next bit up.
template <class F>
[[gnu::always_inline]] constexpr bool flip_to(F& f, std::uint64_t rank) {
  const int bit = std::countr_zero(rank);
  return flip(f, bit, (rank >> bit & 2) == 0);
}

// The 2^Bits - 1 flips of the low bits, as straight-line code. A mirrored run clears its top bit.
template <int Bits, class F>
[[gnu::always_inline]] constexpr bool flip_low(F& f, [[maybe_unused]] bool mirrored) {
  if constexpr (Bits == 0) {
    return true;
  } else {
    return flip_low<Bits - 1>(f, false) &&
           flip(f, std::integral_constant<int, Bits - 1>(), !mirrored) &&
           flip_low<Bits - 1>(f, true);
  }
}

// One flip at a time, from rank `from` to rank `to`.
template <class F>
[[gnu::always_inline]] constexpr bool flip_each(F& f, std::uint64_t from, std::uint64_t to) {
  while (from != to) {
    if (!flip_to(f, ++from)) return false;
  }
  return true;
}

// From the start of one run of 2^Bits ranks to the end of another.
template <int Bits, class F>
[[gnu::always_inline]] constexpr bool flip_runs(F& f, std::uint64_t run, std::uint64_t last_run) {
  static_assert(Bits >= 0 && Bits <= 10);
  constexpr std::uint64_t size = std::uint64_t{1} << Bits;
  for (std::uint64_t rank = run * size; flip_low<Bits>(f, (rank & size) != 0);) {
    if (rank == last_run * size) return true;
    rank += size;
    if (!flip_to(f, rank)) break;
  }
  return false;
}

}  // namespace detail

/// Calls `f(bit)`, or `f(bit, on)`, for each of the 2^n - 1 flips of the open walk, for n from 0 to
/// 64. `on` is the bit's new value. If `f` returns bool, false ends the walk. Returns whether it
/// ran to the end.
///
/// The loop holds 2^Unrolled copies of `f`. Bits below Unrolled arrive in it as
/// std::integral_constant, which converts to int, so what they index can live in registers.
template <int Unrolled = 4, class F>
[[gnu::always_inline]] constexpr bool for_each_flip(int n, F&& f) {
  detail::require_width(n, 64);
  if (n < Unrolled) return detail::flip_each(f, 0, detail::low_bits<std::uint64_t>(n));
  return detail::flip_runs<Unrolled>(f, 0, detail::low_bits<std::uint64_t>(n - Unrolled));
}

/// The same for the ranks from `first` up to, and not including, `end`: `start(state)` gets the
/// state at `first`, and `f` the flip that leads to each of the others.
template <int Unrolled = 4, class Start, class F>
[[gnu::always_inline]] constexpr bool for_each_flip(std::uint64_t first, std::uint64_t end,
                                                    Start&& start, F&& f) {
  if (first >= end) return true;
  if (!detail::goes_on(start, encode(first))) return false;
  constexpr std::uint64_t run = std::uint64_t{1} << Unrolled;
  const std::uint64_t first_run = first / run + (first % run != 0);
  const std::uint64_t end_run = end / run;
  if (first_run < end_run) {
    if (!detail::flip_each(f, first, first_run * run)) return false;
    if (!detail::flip_runs<Unrolled>(f, first_run, end_run - 1)) return false;
    first = end_run * run - 1;
  }
  return detail::flip_each(f, first, end - 1);
}

}  // namespace gray

template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<gray::StateView<T>> = true;

#endif
