// The table that bench_gray prints on a terminal. The library's own needs 150 columns.
#pragma once

#include <benchmark/benchmark.h>

#include "suite/harness/family.hpp"

namespace gray::suite {

class TerminalReporter final : public benchmark::ConsoleReporter {
 public:
  explicit TerminalReporter(std::span<const Family> families)
      : ConsoleReporter(OO_None), families_(families) {}

  void Finalize() override;

 private:
  void PrintHeader(const Run& run) override;
  void PrintRunData(const Run& run) override;

  std::span<const Family> families_;
};

}  // namespace gray::suite
