#include "suite/harness/repetitions.hpp"

#include <fmt/format.h>

#include <deque>
#include <iostream>
#include <regex>
#include <set>

#include "gray/error.hpp"
#include "suite/harness/description.hpp"
#include "suite/harness/terminal.hpp"

namespace gray::suite {
namespace {

// Times a row's whole work, as many times as the library asks. A row that writes output needs a new
// sink for each iteration, which is opened and checked while the clock is paused.
void time_whole(benchmark::State& state, const Row& row, Work& work) {
  const Ranks whole{0, row.slicing.steps};
  const ThreadsAwake threads(row);
  Stopwatch unused;
  if (!row.writes_output) {
    work.prepare(whole);
    while (state.KeepRunningBatch(state.max_iterations)) {
      work.repeat(whole, state.max_iterations, unused);
    }
    return work.check(whole);
  }
  while (state.KeepRunning()) {
    state.PauseTiming();
    work.prepare(whole);
    state.ResumeTiming();
    work.repeat(whole, 1, unused);
    state.PauseTiming();
    work.check(whole);
    state.ResumeTiming();
  }
}

// A row as it is registered with Google Benchmark. Its first repetition verifies it.
class Entry {
 public:
  explicit Entry(const Row& row) : row_(row) {}

  /// The row will report 0 for each of `zero_counters` that its work does not set.
  void register_with_library(const std::set<std::string>& zero_counters) {
    zero_counters_ = zero_counters;
#ifndef __clang_analyzer__  // it cannot see that the library's registry owns what this allocates
    auto* const entry = benchmark::RegisterBenchmark(
        row_.name.c_str(), [this](benchmark::State& state) { repetition(state); });
    if (row_.wall_clock) entry->MeasureProcessCPUTime()->UseRealTime();
#endif
  }

  bool ran() const { return verified_; }

  /// If the row failed verification, prints the reason and returns true.
  bool report_failure() const {
    if (failure_) fmt::print(stderr, "bench_gray: {} failed: {}\n", row_.name, *failure_);
    return failure_.has_value();
  }

 private:
  void repetition(benchmark::State& state) {
    if (!std::exchange(verified_, true)) verify();
    if (failure_) return state.SkipWithError(failure_->c_str());
    for (const std::string& name : zero_counters_) state.counters[name] = 0;
    try {
      const std::unique_ptr<Work> work = row_.make_work();
      time_whole(state, row_, *work);
      // A ceiling's fastest candidate may have started threads, which would go on spinning.
      if (!row_.candidate_rows.empty()) rest_threads();
      state.SetLabel(row_.label + work->label());
      for (const auto& [name, value] : work->counters()) state.counters[name] = value;
    } catch (const std::exception& error) {
      // The library's statistics crash if only some repetitions of a row fail, so end the whole
      // run.
      throw Error(fmt::format("{} failed: {}", row_.name, error.what()));
    }
    const auto total = [&state](std::uint64_t each) {
      return static_cast<std::int64_t>(each) * state.iterations();
    };
    state.SetItemsProcessed(total(row_.items));
    if (row_.bytes != 0) state.SetBytesProcessed(total(row_.bytes));
    if (row_.n != 0) state.counters["n"] = row_.n;
  }

  void verify() {
    try {
      const ThreadsAwake threads(row_);
      row_.verify();
    } catch (const std::exception& error) {
      failure_ = error.what();
    }
  }

  const Row& row_;
  std::set<std::string> zero_counters_;
  bool verified_ = false;
  std::optional<std::string> failure_;
};

// Matches names as Google Benchmark does for --benchmark_filter. We filter rows before registering
// them, so that only the wanted rows are asked whether they can run, and only those are reported as
// unavailable.
class Filter {
 public:
  explicit Filter(const std::string& text) : negated_(text.starts_with('-')) {
    const std::string pattern = text.empty() || text == "all" ? "." : text.substr(negated_ ? 1 : 0);
    try {
      pattern_.assign(pattern, std::regex::extended);
    } catch (const std::regex_error& error) {
      throw Error(
          fmt::format("the filter {} is not a regular expression: {}", quote(text), error.what()));
    }
  }

  bool matches(const std::string& name) const {
    return std::regex_search(name, pattern_) != negated_;
  }

 private:
  bool negated_;
  std::regex pattern_;
};

std::deque<Entry> choose_rows(std::span<const Family> families) {
  const Filter filter(benchmark::GetBenchmarkFilter());
  std::deque<Entry> chosen;
  for (const Family& family : families) {
    for (const Row& row : family.rows) {
      const std::string name = row.full_name();
      if (!row.presets.standalone || !filter.matches(name)) continue;
      if (const auto reason = row.why_unavailable()) {
        fmt::print(stderr, "unavailable: {}: {}\n", name, *reason);
        benchmark::AddCustomContext("unavailable: " + name, *reason);
      } else {
        chosen.emplace_back(row);
      }
    }
  }
  if (chosen.empty()) {
    throw Error(
        fmt::format("no row that can run here matches the filter {}; see --benchmark_list_tests",
                    quote(benchmark::GetBenchmarkFilter())));
  }
  return chosen;
}

std::set<std::string> counter_names(std::span<const Family> families) {
  std::set<std::string> names{"n"};
  for (const Family& family : families)
    names.insert(family.counters.begin(), family.counters.end());
  return names;
}

// Writes the JSON result file, with the families' description in its context. The console reporter
// prints the whole context, and runs first; so the description, which is long, is added only when
// this reporter's turn comes.
class DescribingReporter final : public benchmark::JSONReporter {
 public:
  explicit DescribingReporter(std::span<const Family> families) : families_(families) {}

  void describe() {
    if (!families_.empty()) record_families(std::exchange(families_, {}));
  }
  bool ReportContext(const Context& context) override {
    describe();
    return JSONReporter::ReportContext(context);
  }

 private:
  std::span<const Family> families_;
};

}  // namespace

bool run_repetitions(std::span<const Family> families, Flags& flags) {
  std::deque<Entry> entries = choose_rows(families);
  // The library's CSV reporter aborts on a counter that its first row did not have. So in CSV,
  // every row reports every counter.
  const auto zero_counters = flags.writes_csv() ? counter_names(families) : std::set<std::string>();
  for (Entry& entry : entries) entry.register_with_library(zero_counters);
  DescribingReporter reporter(families);
  if (flags.prints_json()) reporter.describe();
  TerminalReporter terminal(families);
  benchmark::RunSpecifiedBenchmarks(flags.prints_to_terminal() ? &terminal : nullptr,
                                    flags.saves_json() ? &reporter : nullptr);

  if (!std::cout.flush()) throw Error("cannot write to standard output");
  if (flags.lists_only()) return true;
  if (!entries.front().ran()) throw Error("no row was run; check --benchmark_repetitions");

  bool passed = true;
  for (const Entry& entry : entries) passed &= !entry.report_failure();
  if (passed) flags.save_results();
  return passed;
}

}  // namespace gray::suite
