// Most walks fill one word of the bitmap before they go on to the next. Such a run of 64 states is
// checked in vectors and marked with one store; any other state is taken alone.
#include "verify/good_steps.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "verify/good_steps.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t word_bits = 64;
constexpr std::uint64_t full_word = ~std::uint64_t{0};

// Whether these 64 places, each one flip from the place before it, are all those of one word.
HWY_INLINE bool fills_a_word(const State* places) {
  const hn::CappedTag<State, word_bits> tag;
  const auto one = hn::Set(tag, 1);
  const auto first = hn::Set(tag, places[0]);
  auto faults = hn::Zero(tag);
  auto low_half = hn::Zero(tag);
  auto high_half = hn::Zero(tag);
  for (std::size_t i = 0; i < word_bits; i += hn::Lanes(tag)) {
    const auto place = hn::LoadU(tag, places + i);
    const auto change = hn::Xor(place, hn::LoadU(tag, places + i - 1));
    faults = hn::Or(faults, hn::And(change, hn::Sub(change, one)));
    faults = hn::Or(faults, hn::ShiftRight<6>(hn::Xor(place, first)));
    const auto bit = hn::Shl(one, hn::And(place, hn::Set(tag, 31)));
    const auto is_high = hn::TestBit(place, hn::Set(tag, 32));
    low_half = hn::Add(low_half, hn::IfThenZeroElse(is_high, bit));
    high_half = hn::Add(high_half, hn::IfThenElseZero(is_high, bit));
  }
  // A sum with 32 set bits takes 32 powers of two or more, and exactly 32 only if all differ.
  const auto total = [tag](auto sums) { return hn::GetLane(hn::SumOfLanes(tag, sums)); };
  return hn::AllTrue(tag, hn::Eq(faults, hn::Zero(tag))) &&
         (total(low_half) & total(high_half)) == ~State{0};
}

// places[-1] is the place before the first.
std::size_t mark_places(std::uint64_t* seen, const State* places, std::size_t count) {
  std::size_t i = 0;
  State previous = places[-1];
  std::uint64_t word = seen[previous / word_bits];  // most steps stay within it: keep it at hand
  while (i < count) {
    const State place = places[i];
    const State change = place ^ previous;  // if 0, the state is seen already
    if ((change & (change - 1)) != 0) break;
    std::uint64_t there = word;
    if (change >= word_bits) {
      seen[previous / word_bits] = word;
      there = seen[place / word_bits];
      if (word == full_word && there == 0 && count - i >= word_bits && fills_a_word(places + i)) {
        i += word_bits;
        previous = places[i - 1];
        continue;
      }
    }
    const std::uint64_t bit = std::uint64_t{1} << place % word_bits;
    if ((there & bit) != 0) break;
    word = there | bit;
    previous = place;
    ++i;
  }
  seen[previous / word_bits] = word;
  return i;
}

// The states at the start that have no more than n bits.
std::span<const State> within(int n, std::span<const State> states) {
  const hn::ScalableTag<State> tag;
  const auto excess = hn::Set(tag, ~state_mask(n));
  std::size_t i = 0;
  while (i + hn::Lanes(tag) <= states.size() &&
         hn::AllTrue(tag, hn::Eq(hn::And(hn::LoadU(tag, &states[i]), excess), hn::Zero(tag)))) {
    i += hn::Lanes(tag);
  }
  while (i < states.size() && states[i] <= state_mask(n)) ++i;
  return states.first(i);
}

std::size_t mark_steps(Bitmap seen, State previous, std::span<const State> states) {
  constexpr std::size_t piece = 2048;
  std::array<State, 1 + piece> places;
  const int n = seen.n;
  std::size_t done = 0;
  while (done < states.size()) {
    const auto some = within(n, states.subspan(done, std::min(piece, states.size() - done)));
    const State before = done == 0 ? previous : states[done - 1];
    places[0] = seen.mirrored ? mirror(before, n) : before;
    if (seen.mirrored) {
      for (std::size_t i = 0; i < some.size(); ++i) places[1 + i] = mirror(some[i], n);
    } else {
      std::ranges::copy(some, &places[1]);
    }
    const std::size_t marked = mark_places(seen.words, &places[1], some.size());
    done += marked;
    if (marked < piece) break;
  }
  return done;
}

}  // namespace
}  // namespace gray::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gray {

HWY_EXPORT(mark_steps);

std::size_t mark_good_steps(Bitmap seen, State previous, std::span<const State> states) {
  return HWY_DYNAMIC_DISPATCH(mark_steps)(seen, previous, states);
}

}  // namespace gray
#endif
