#include "suite/harness/terminal.hpp"

#include <fmt/format.h>

#include <array>
#include <ostream>

#include "gray/error.hpp"

namespace gray::suite {
namespace {

constexpr std::size_t columns = 80;
constexpr std::string_view layout = "{:<41}{:>9}{:>10}{:>11}";

// Formats a value to three significant digits, such as "1.25 ms". Each unit is 1,000 times the one
// before.
std::string scaled(double value, const std::array<const char*, 4>& units) {
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  return fmt::format("{:.3g} {}", value, units[unit]);
}

std::string duration(double nanoseconds) {
  if (nanoseconds < 1) return fmt::format("{:.3g} ps", std::min(1000 * nanoseconds, 999.0));
  return scaled(nanoseconds, {"ns", "us", "ms", "s"});
}

// The figures of one line. They all come from one time, so that they always agree.
std::string line_for(const Family& family, const Row& row,
                     const benchmark::BenchmarkReporter::Run& run, const std::string& name) {
  // The library's accumulated times are the statistic itself where that is a percentage.
  if (run.aggregate_unit == benchmark::kPercentage) {
    const double share = row.wall_clock ? run.real_accumulated_time : run.cpu_accumulated_time;
    return fmt::format(layout, name, fmt::format("{:.1f} %", 100 * share), "", "");
  }
  const double nanoseconds = row.wall_clock ? run.GetAdjustedRealTime() : run.GetAdjustedCPUTime();
  if (run.aggregate_name == "stddev" || family.unit.empty()) {
    return fmt::format(layout, name, duration(nanoseconds), "", "");
  }
  const auto items = static_cast<double>(row.items);
  const auto bytes = static_cast<double>(row.bytes);
  const std::string rate = family.unit == "B" && bytes != 0
                               ? scaled(1e9 * bytes / nanoseconds, {"B/s", "kB/s", "MB/s", "GB/s"})
                               : scaled(1e9 * items / nanoseconds, {"/s", "k/s", "M/s", "G/s"});
  const bool has_states = row.n != 0;
  return fmt::format(layout, name, duration(nanoseconds),
                     has_states ? duration(nanoseconds / items) : "", rate);
}

std::pair<const Family&, const Row&> find_row(std::span<const Family> families,
                                              const std::string& name) {
  for (const Family& family : families) {
    for (const Row& row : family.rows) {
      if (row.name == name) return {family, row};
    }
  }
  throw Error("no family has the row " + name);
}

}  // namespace

void TerminalReporter::PrintHeader(const Run& /*run*/) {
  GetOutputStream() << fmt::format(layout, "Row", "Time", "Per state", "Rate") << '\n';
}

void TerminalReporter::PrintRunData(const Run& run) {
  const bool failed = !run.counters.contains("items_per_second");
  if (failed) return ConsoleReporter::PrintRunData(run);
  std::string name = run.run_name.function_name;
  const auto [family, row] = find_row(families_, name);
  if (!run.aggregate_name.empty()) name += "_" + run.aggregate_name;
  const std::string line = line_for(family, row, run, name);
  const std::string& label = run.report_label;
  const char* const gap = line.size() + label.size() < columns ? " " : "\n    ";
  GetOutputStream() << line << (label.empty() ? "" : gap) << label << '\n' << std::flush;
}

void TerminalReporter::Finalize() {
  GetOutputStream()
      << "Times are CPU time, or wall time for rows with threads or output.\n"
      << "These times move with the load. scripts/run gives a ranking that repeats.\n";
}

}  // namespace gray::suite
