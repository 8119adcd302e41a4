#include "gray/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "verify/state_reader.hpp"

namespace gray {
namespace {

std::string note_on_title(const StateReader& reader) {
  return reader.title() ? fmt::format(" ({} was taken for a title)", quote(*reader.title())) : "";
}

}  // namespace

Verdict verify(const Input& input, Spelling spelling, const Rules& rules, bool strict) {
  Checker checker(spelling, rules);
  StateReader reader(input, spelling, strict ? StateReader::Mode::strict : StateReader::Mode::walk);
  const auto invalid = [&](std::uint64_t line, std::string_view reason) {
    const std::string_view unit = spelling.format == Format::u32 ? "state" : "line";
    return Verdict{false, fmt::format("{} {}: {}{}", unit, line, reason, note_on_title(reader))};
  };

  State state = rules.start;
  std::vector<State> flipped;
  if (spelling.format == Format::flips) {
    if (const auto fault = checker.add({&state, 1})) return invalid(1, fault->reason);
  }
  std::uint64_t last_line = 0;
  try {
    for (auto batch = reader.next(); !batch.empty(); batch = reader.next()) {
      if (spelling.format == Format::flips) {
        flipped.assign(batch.begin(), batch.end());
        for (State& item : flipped) item = state ^= State{1} << item;
        batch = flipped;
      }
      if (const auto fault = checker.add(batch)) {
        return invalid(reader.line_of(fault->index), fault->reason);
      }
      last_line = reader.line_of(batch.size() - 1);
    }
  } catch (const BadText& bad) {
    return invalid(bad.line, bad.what());
  }
  if (const auto reason = checker.finish()) return invalid(last_line + 1, *reason);
  return {true, fmt::format("{} walk over {} states{}", rules.closes() ? "a closed" : "an open",
                            checker.length(), note_on_title(reader))};
}

StateList read_list(const Input& input, Spelling spelling) {
  require_bits(spelling.n);
  if (spelling.format == Format::u32) spelling.format = Format::dec;  // a list is always text
  if (spelling.format == Format::flips) spelling.format = Format::ox;
  StateList list;
  std::vector<State>& states = list.states;
  try {
    StateReader reader(input, spelling, StateReader::Mode::list);
    for (auto batch = reader.next(); !batch.empty(); batch = reader.next()) {
      states.insert(states.end(), batch.begin(), batch.end());
    }
    list.title = reader.title().value_or("");
    if (reader.column()) list.column = reader.column()->name;
  } catch (const BadText& bad) {
    throw Error(fmt::format("{}: line {}: {}", input.name, bad.line, bad.what()));
  }
  if (states.empty() && list.column) {
    throw Error(fmt::format("{}: the table has a header and no rows", input.name));
  }
  if (states.empty() && !list.title.empty()) {
    throw Error(
        fmt::format("{}: {} is not a state, and no state follows it; start a comment with #",
                    input.name, quote(list.title)));
  }
  std::sort(states.begin(), states.end());
  states.erase(std::unique(states.begin(), states.end()), states.end());
  return list;
}

std::vector<State> read_states(const Input& input, Spelling spelling, std::string* title) {
  StateList list = read_list(input, spelling);
  if (title != nullptr) *title = list.title;
  return std::move(list.states);
}

}  // namespace gray
