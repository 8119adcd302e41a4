#include "suite/suite.hpp"

#include <fmt/format.h>

#include <array>
#include <csignal>
#include <deque>
#include <iostream>
#include <regex>

#include "gray/error.hpp"
#include "gray/simd.hpp"
#include "suite/context.hpp"
#include "suite/flags.hpp"

namespace gray::suite {
namespace {

constexpr std::array families{
    add_walk_rows,   add_table_rows, add_parallel_rows, add_subset_sum_rows,  add_search_rows,
    add_encode_rows, add_write_rows, add_emit_rows,     add_limit_store_rows, add_limit_io_rows,
};

class Entry {
 public:
  explicit Entry(Row row) : row_(std::move(row)) {}

  /// The CSV reporter aborts on a counter that its first row lacked: `all_counters` pads them.
  void register_with_library(bool all_counters) {
    all_counters_ = all_counters;
#ifndef __clang_analyzer__  // it cannot see that the library's registry owns what this allocates
    auto* const entry = benchmark::RegisterBenchmark(
        row_.name.c_str(), [this](benchmark::State& state) { repetition(state); });
    if (row_.wall_clock) entry->MeasureProcessCPUTime()->UseRealTime();
#endif
  }

  bool ran() const { return verified_; }

  /// Says why, if the row failed.
  bool report_failure() const {
    if (failure_) fmt::print(stderr, "bench_gray: {} failed: {}\n", row_.name, *failure_);
    return failure_.has_value();
  }

 private:
  void repetition(benchmark::State& state) {
    if (!std::exchange(verified_, true)) verify();
    if (failure_) return state.SkipWithError(failure_->c_str());
    state.SetLabel(row_.label);
    if (all_counters_) state.counters = {{"n", 0}, {"nodes", 0}, {"omp", 0}};
    try {
      row_.time(state);
    } catch (const std::exception& error) {
      // The library's statistics crash on a row that fails in some repetitions only: end the run.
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
      row_.verify();
    } catch (const std::exception& error) {
      failure_ = error.what();
    }
  }

  Row row_;
  bool all_counters_ = false;
  bool verified_ = false;
  std::optional<std::string> failure_;
};

// The library's own rule for --benchmark_filter. Applying it first spares rows that are not wanted
// their probing, and keeps them off the list of unavailable ones.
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

  bool takes(const std::string& name) const {
    return std::regex_search(name, pattern_) != negated_;
  }

 private:
  bool negated_;
  std::regex pattern_;
};

std::deque<Entry> choose_rows(const Settings& settings) {
  Rows rows;
  for (const auto add_rows : families) add_rows(settings, rows);
  const Filter filter(benchmark::GetBenchmarkFilter());
  std::deque<Entry> chosen;
  for (Row& row : rows) {
    const std::string name = row.name + (row.wall_clock ? "/process_time/real_time" : "");
    if (!filter.takes(name)) continue;
    try {
      if (row.require) row.require();
      chosen.emplace_back(std::move(row));
    } catch (const Unavailable& reason) {
      fmt::print(stderr, "unavailable: {}: {}\n", name, reason.what());
      benchmark::AddCustomContext("unavailable: " + name, reason.what());
    }
  }
  if (chosen.empty()) {
    throw Error(
        fmt::format("no row that can run here matches the filter {}; see --benchmark_list_tests",
                    quote(benchmark::GetBenchmarkFilter())));
  }
  return chosen;
}

bool run_rows(std::span<char*> words, Settings& settings) {
  Flags flags(words, settings);
  std::deque<Entry> entries = choose_rows(settings);
  for (Entry& entry : entries) entry.register_with_library(flags.writes_csv());
  record_context(settings);
  benchmark::RunSpecifiedBenchmarks();

  if (!std::cout.flush()) throw Error("cannot write to standard output");
  if (flags.lists_only()) return true;
  if (!entries.front().ran()) throw Error("no row was run; check --benchmark_repetitions");

  bool passed = true;
  for (const Entry& entry : entries) passed &= !entry.report_failure();
  if (passed) flags.save_results();
  return passed;
}

}  // namespace

std::string simd_label(bool uses_simd) { return uses_simd ? simd_target() : ""; }

int run(int argc, char** argv, Settings settings) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit is then a failed write, which a row reports
  discard_output_on_signals();
  reserve_standard_descriptors();
  try {
    if (run_rows({argv, argv + argc}, settings)) return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "bench_gray: {}\n", error.what());
  }
  return 2;
}

}  // namespace gray::suite
