#include "gray/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "gray/error.hpp"

namespace gray {
namespace {

constexpr std::uint64_t bit_of(State state) { return std::uint64_t{1} << (state % 64); }

constexpr State mirror(State state, int n) {
  state = __builtin_bswap32(state);
  state = (state & 0x0F0F0F0F) << 4 | (state >> 4 & 0x0F0F0F0F);
  state = (state & 0x33333333) << 2 | (state >> 2 & 0x33333333);
  state = (state & 0x55555555) << 1 | (state >> 1 & 0x55555555);
  return state >> (max_bits - n);
}

bool is_forbidden(const Rules& rules, State state) {
  return std::find(rules.forbidden.begin(), rules.forbidden.end(), state) != rules.forbidden.end();
}

std::size_t bitmap_bytes(const Rules& rules, Spelling spelling) {
  require_consistent(rules, spelling);
  const std::size_t bytes = round_up(state_count(spelling.n), 64) / 8;
  require_memory(bytes, "checking the walk");
  return bytes;
}

}  // namespace

void require_consistent(const Rules& rules, Spelling spelling) {
  require_bits(spelling.n);
  State used = rules.start | rules.end.value_or(0);
  for (const State state : rules.forbidden) used |= state;
  if (used > state_mask(spelling.n)) {
    throw Error(fmt::format("a given state has more than {} bits", spelling.n));
  }
  if (is_forbidden(rules, rules.start)) {
    throw Error(fmt::format("the start, {}, is forbidden", spell(rules.start, spelling)));
  }
  if (rules.end && is_forbidden(rules, *rules.end)) {
    throw Error(fmt::format("the end, {}, is forbidden", spell(*rules.end, spelling)));
  }
}

Checker::Checker(Spelling spelling, Rules rules)
    : spelling_(spelling),
      rules_(std::move(rules)),
      seen_(bitmap_bytes(rules_, spelling)),
      length_(state_count(spelling.n)) {
  for (const State state : rules_.forbidden) length_ -= mark(state) ? 1 : 0;
}

State Checker::place_of(State state) const {
  return mirrored_ ? mirror(state, spelling_.n) : state;
}

bool Checker::is_marked(State state) const {
  return (seen_.as<std::uint64_t>()[place_of(state) / 64] & bit_of(place_of(state))) != 0;
}

bool Checker::mark(State state) {
  const bool is_new = !is_marked(state);
  seen_.as<std::uint64_t>()[place_of(state) / 64] |= bit_of(place_of(state));
  return is_new;
}

// A walk that flips its top bits most, as the usual DFS prints it, would miss the cache at every
// step. Its first flip gives it away, and the bitmap is then indexed by the bits in reverse.
void Checker::mirror_bitmap() {
  std::vector<State> marked = rules_.forbidden;
  marked.push_back(rules_.start);
  for (const State state : marked) seen_.as<std::uint64_t>()[state / 64] = 0;
  mirrored_ = true;
  for (const State state : marked) mark(state);
}

std::optional<Fault> Checker::add(std::span<const State> states) {
  for (std::size_t i = 0; i < states.size(); ++i) {
    i += mirrored_ ? add_middle<true>(states.subspan(i)) : add_middle<false>(states.subspan(i));
    if (i == states.size()) break;
    if (auto reason = objection(states[i])) return Fault{i, std::move(*reason)};
    if (taken_ == 1 && (states[i] ^ previous_) >> spelling_.n / 2 != 0) mirror_bitmap();
    mark(states[i]);
    previous_ = states[i];
    ++taken_;
  }
  return std::nullopt;
}

// The hot loop: takes good states that are neither among the first two nor last, and says how many.
template <bool Mirrored>
std::size_t Checker::add_middle(std::span<const State> states) {
  if (taken_ < 2 || taken_ + 1 >= length_) return 0;
  const std::size_t count = std::min<Rank>(states.size(), length_ - 1 - taken_);
  const int n = spelling_.n;
  const State mask = state_mask(n);
  std::uint64_t* const seen = seen_.as<std::uint64_t>().data();
  State previous = place_of(previous_);
  std::uint64_t word = seen[previous / 64];  // most steps stay within one word: keep it at hand
  std::size_t i = 0;
  for (; i < count; ++i) {
    const State place = Mirrored ? mirror(states[i], n) : states[i];
    const State change = place ^ previous;  // if 0, the state is seen already
    if ((change & (change - 1)) != 0 || states[i] > mask) break;
    std::uint64_t there = word;
    if (change >= 64) {
      seen[previous / 64] = word;
      there = seen[place / 64];
    }
    if ((there & bit_of(place)) != 0) break;
    word = there | bit_of(place);
    previous = place;
  }
  seen[previous / 64] = word;
  if (i != 0) previous_ = states[i - 1];
  taken_ += i;
  return i;
}

std::optional<std::string> Checker::objection(State state) const {
  if (state > state_mask(spelling_.n)) {
    return fmt::format("{} has more than {} bits", state, spelling_.n);
  }
  const std::string text = spell(state, spelling_);
  const std::string start = spell(rules_.start, spelling_);
  if (taken_ == 0 && state != rules_.start) {
    return fmt::format("the walk must start at {}, not at {}", start, text);
  }
  if (taken_ >= length_ + (rules_.closes() ? 1 : 0)) {
    const bool closes_anyway = taken_ == length_ && state == rules_.start;
    return fmt::format("{} comes after the end of the walk{}", text,
                       closes_anyway ? ": an open walk has no closing line" : "");
  }
  if (const int changed = std::popcount(state ^ previous_); taken_ != 0 && changed != 1) {
    if (changed == 0) return fmt::format("{} repeats the state before it", text);
    return fmt::format("{} to {} changes {} bits, not one", spell(previous_, spelling_), text,
                       changed);
  }
  if (taken_ == length_) {
    if (state == rules_.start) return std::nullopt;
    return fmt::format("the walk must close at {}, not at {}", start, text);
  }
  if (is_forbidden(rules_, state)) return fmt::format("{} is forbidden", text);
  if (is_marked(state)) {
    return fmt::format("{} repeats an earlier state, after {} of {} states", text, taken_, length_);
  }
  if (taken_ + 1 == length_ && rules_.end && state != *rules_.end) {
    return fmt::format("the walk must end at {}, not at {}", spell(*rules_.end, spelling_), text);
  }
  return std::nullopt;
}

std::optional<std::string> Checker::finish() const {
  if (taken_ < length_) return fmt::format("the walk ends after {} of {} states", taken_, length_);
  if (taken_ == length_ && rules_.closes()) {
    return fmt::format("the closing line, {}, is missing; for an open walk, give --open",
                       spell(rules_.start, spelling_));
  }
  return std::nullopt;
}

}  // namespace gray
