// The command line of bench_gray: its own flags, and Google Benchmark's.
#pragma once

#include <optional>

#include "gray/output_file.hpp"
#include "suite/row.hpp"

namespace gray::suite {

struct Flags {
  /// Applies the --gray_ flags to `settings` and gives the rest to Google Benchmark.
  Flags(std::span<char*> words, Settings& settings);

  /// --benchmark_out. Google Benchmark would empty that file before it ran anything, so it is given
  /// this stand-in, to commit on success.
  std::optional<OutputFile> results;
  bool lists_only = false;
};

}  // namespace gray::suite
