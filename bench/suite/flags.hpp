// The command line of bench_gray: its own flags, and Google Benchmark's.
#pragma once

#include <optional>

#include "gray/output_file.hpp"
#include "suite/row.hpp"

namespace gray::suite {

class Flags {
 public:
  /// Applies the --gray_ flags to `settings` and gives the rest to Google Benchmark.
  Flags(std::span<char*> words, Settings& settings);

  bool lists_only() const { return lists_only_; }
  bool writes_csv() const { return writes_csv_; }

  /// Puts the results at --benchmark_out, if that was given. Google Benchmark would empty the file
  /// before it ran anything, and never looks for write errors; so it writes to memory instead.
  void save_results();

 private:
  std::optional<OutputFile> out_;
  File results_;
  bool lists_only_ = false;
  bool writes_csv_ = false;
};

}  // namespace gray::suite
