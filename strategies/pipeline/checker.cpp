#include "gray/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "gray/error.hpp"

namespace gray {
namespace {

constexpr std::uint64_t bit_of(State state) { return std::uint64_t{1} << (state % 64); }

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

bool Checker::mark(State state) {
  std::uint64_t& word = seen_.as<std::uint64_t>()[state / 64];
  return (std::exchange(word, word | bit_of(state)) & bit_of(state)) == 0;
}

std::optional<Fault> Checker::add(std::span<const State> states) {
  for (std::size_t i = 0; i < states.size(); ++i) {
    i += add_middle(states.subspan(i));
    if (i == states.size()) break;
    if (auto reason = objection(states[i])) return Fault{i, std::move(*reason)};
    mark(states[i]);
    previous_ = states[i];
    ++taken_;
  }
  return std::nullopt;
}

// The hot loop: takes states that are neither first nor last while they are good, and says how
// many.
std::size_t Checker::add_middle(std::span<const State> states) {
  if (taken_ == 0 || taken_ + 1 >= length_) return 0;
  const std::size_t count = std::min<Rank>(states.size(), length_ - 1 - taken_);
  const State mask = state_mask(spelling_.n);
  std::uint64_t* const seen = seen_.as<std::uint64_t>().data();
  State previous = previous_;
  std::uint64_t word = seen[previous / 64];  // most steps stay within one word: keep it at hand
  std::size_t i = 0;
  for (; i < count; ++i) {
    const State state = states[i];
    const State change = state ^ previous;  // if 0, the state is seen already
    if ((change & (change - 1)) != 0 || state > mask) break;
    std::uint64_t there = word;
    if (change >= 64) {
      seen[previous / 64] = word;
      there = seen[state / 64];
      // A walk that flips its high bits most, as one with --order lsb does, misses the cache here.
      __builtin_prefetch(&seen[(states[std::min(i + 24, count - 1)] & mask) / 64]);
    }
    if ((there & bit_of(state)) != 0) break;
    word = there | bit_of(state);
    previous = state;
  }
  seen[previous / 64] = word;
  previous_ = previous;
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
  if ((seen_.as<std::uint64_t>()[state / 64] & bit_of(state)) != 0) {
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
