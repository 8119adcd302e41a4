// A row of the suite, and the families that make rows.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "gray/encoder.hpp"
#include "gray/strategy.hpp"
#include "gray/writer.hpp"

namespace gray::suite {

struct Settings {
  std::span<const Strategy> strategies = gray::strategies();
  std::span<const Encoder> encoders = gray::encoders();
  std::span<const WriterKind> writers = gray::writers();
  std::vector<int> sizes{};   ///< From --gray_n. They replace every family's own.
  std::string scratch = ".";  ///< The folder for the file rows.

  std::vector<int> sizes_or(const std::vector<int>& own) const {
    return sizes.empty() ? own : sizes;
  }
};

struct Row {
  std::string name;
  int n = 0;                ///< 0 for a ceiling.
  std::uint64_t items = 0;  ///< States in one iteration.
  std::uint64_t bytes = 0;  ///< Bytes in one iteration, if it makes any.
  std::string label{};
  /// For threads and I/O: rates by the wall clock, and the CPU time of all threads.
  bool wall_clock = false;

  /// Throws Unavailable if the row cannot run here. Optional.
  std::function<void()> require{};
  /// Does the timed work once, checks all that it produces, and throws if it is wrong.
  std::function<void()> verify;
  /// The timing loop. It may set a label and counters of its own.
  std::function<void(benchmark::State&)> time;
};

/// A timing loop around `work()`.
template <class Work>
auto repeat(Work work) {
  return [work](benchmark::State& state) {
    while (state.KeepRunning()) work();
  };
}

/// Makes the compiler finish every store so far, as if something then read the memory.
template <class T>
void keep(T* memory) {
  benchmark::DoNotOptimize(memory);
  benchmark::ClobberMemory();
}

/// Names the SIMD target for a contestant that uses it, so that scalar code never passes for SIMD.
std::string simd_label(bool uses_simd);

using Rows = std::vector<Row>;

// One file each.
void add_walk_rows(const Settings& settings, Rows& rows);
void add_table_rows(const Settings& settings, Rows& rows);
void add_parallel_rows(const Settings& settings, Rows& rows);
void add_subset_sum_rows(const Settings& settings, Rows& rows);
void add_search_rows(const Settings& settings, Rows& rows);
void add_encode_rows(const Settings& settings, Rows& rows);
void add_write_rows(const Settings& settings, Rows& rows);
void add_emit_rows(const Settings& settings, Rows& rows);
void add_limit_io_rows(const Settings& settings, Rows& rows);
void add_limit_store_rows(const Settings& settings, Rows& rows);

}  // namespace gray::suite
