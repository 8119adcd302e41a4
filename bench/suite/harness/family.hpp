// A family is a group of related rows, defined by one file in families/.
//
// Besides its rows, it describes how to report them: which rows compete, against which ceiling, and
// in which charts. That description goes into the result file, so the scripts need no knowledge of
// any particular family.
#pragma once

#include "gray/encoder.hpp"
#include "gray/strategy.hpp"
#include "gray/workload.hpp"
#include "gray/writer.hpp"
#include "suite/harness/row.hpp"
#include "suite/sinks/program.hpp"

namespace gray::suite {

/// The values of n at which a row runs in each kind of run. See Presets.
struct Sizes {
  std::vector<int> standalone{}, full{}, quick{};
};

/// One value of n, and the kinds of run that include it.
struct Size {
  int n;
  Presets presets;
};

/// What families build their rows from. Tests replace the lists with contestants that are wrong.
struct Settings {
  std::span<const Strategy> strategies = gray::strategies();
  std::span<const Encoder> encoders = gray::encoders();
  std::span<const WriterKind> writers = gray::writers();
  std::span<const Encoder> decimal_encoders = gray::decimal_encoders();
  std::span<const PrintMethod> print_methods{};  ///< If empty, the print family uses its own.
  /// A workload from `scripts/run --workload`. Its family then replaces all others.
  const Workload* own_workload = nullptr;
  /// A writer from `scripts/run --writer`. It joins `writers`, and only writers are then timed.
  const WriterKind* own_writer = nullptr;
  /// A strategy from `scripts/run --strategy`. It joins `strategies`.
  const Strategy* own_strategy = nullptr;
  /// From --gray_record and --gray_reader. With either, the `record` family is timed.
  std::optional<std::size_t> record_bytes{};
  std::string reader{};
  std::vector<int> sizes{};   ///< From --gray_n. They replace every family's own.
  std::string scratch = ".";  ///< The folder for the file rows.

  /// The sizes from --gray_n if that was given, and otherwise the family's own.
  std::vector<Size> sizes_or(const Sizes& own) const;
};

/// How prominently a report shows a job. Each level includes the levels before it.
enum class Prominence {
  minor,     ///< Ranked in ranking.json, and drawn in line charts.
  shown,     ///< Has a table and a bar chart.
  headline,  ///< Has a line in the list of winners.
  overview,  ///< Has a panel in the README's chart.
};

/// A job is a set of rows that do the same task. Its rows of one size are ranked against each
/// other.
struct Job {
  std::string key;
  std::string title;
  /// The pattern of the rows' names, with {contestant}, {n} and perhaps {buffer} for the parts that
  /// vary.
  std::string rows;
  /// The name of the row that measures the hardware's limit for this task, if there is one.
  std::string ceiling{};
  Prominence prominence = Prominence::headline;
  /// The size at which to show the ranking. With 0, it is the largest size that half of the
  /// contestants reach.
  int n = 0;
  int threads = 1;       ///< The number of threads that each of the rows uses.
  int ceiling_from = 0;  ///< The ceiling applies from this size up.
  /// Whether a row on T threads is set against T times the ceiling, which ran on one.
  bool ceiling_per_thread = false;
  /// A sentence that stands beside the answer, if the title could mislead about what is measured.
  std::string note{};
};

/// One way of doing a job, such as a strategy or a writer.
struct Contestant {
  std::string name;
  std::string summary;
  /// A word that is shown beside the name. A contestant tagged `unsafe` is timed but not ranked.
  std::string tag{};
  /// What to type to use it. The report puts a writer's best buffer size in place of {buffer}.
  std::string code{};
};

/// A line chart, with one panel for each of its jobs.
struct Curve {
  enum class Kind {
    time_by_size,
    rate_by_size,
    rate_by_buffer,
    gain_by_threads,  ///< One panel for all its jobs.
  };

  std::string file;
  std::string title;
  Kind kind;
  std::string axis;  ///< The label of the x axis.
  std::vector<std::string> jobs;
};

/// A ratio of two rows' speeds that the report states, at their largest size. Each side is a row's
/// name without its size.
struct Ratio {
  std::string top, bottom;
  /// Whether to state it as well at the size where it is lowest.
  bool also_at_worst = false;
};

struct Family {
  std::string name;
  std::string title{};
  std::string lead{};  ///< What the rows do, in a sentence or two.
  /// What the rates count: "B" for bytes, or else a plural noun such as "states". If it is empty,
  /// rows are ranked by their time and have no rate.
  std::string unit = "B";
  /// The name of the chart file for the rankings; by default `name`. Families may share one.
  std::string chart{};
  std::vector<Job> jobs{};
  std::vector<Contestant> contestants{};
  /// The contestant that people usually write. The report compares the winner with it.
  std::string usual{};
  std::vector<Curve> curves{};
  std::vector<Ratio> ratios{};
  std::vector<Program> programs{};      ///< What the rows run in child processes.
  std::vector<std::string> counters{};  ///< Every name that the rows' Work::counters() may return.
  Rows rows{};
};

/// Makes the families that CMakeLists.txt lists, and one for each workload.
std::vector<Family> make_families(const Settings& settings);

/// Makes contestants from a list of things that have a name and a summary.
template <class List>
std::vector<Contestant> contestants_from(const List& list) {
  std::vector<Contestant> contestants;
  contestants.reserve(std::size(list));
  for (const auto& each : list) {
    contestants.push_back({std::string(each.name), std::string(each.summary)});
  }
  return contestants;
}

/// Gives each contestant its code to type: its entry in `own`, or else `pattern` with its name in
/// place of {contestant}.
void set_code(std::vector<Contestant>& contestants, std::string_view pattern,
              const std::map<std::string, std::string>& own = {});

/// The thread counts to time: 1, 2, 4 and so on, and last the number of available threads.
std::vector<int> thread_counts();

}  // namespace gray::suite
