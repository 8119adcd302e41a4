// The work that a row times, and the stopwatch that times it slice by slice.
#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gray/state.hpp"

namespace gray::suite {

inline constexpr int clock_probe_multiplications = 2000;

/// Times consecutive slices, one lap each.
///
/// Between two laps it runs a clock probe: a loop that takes a fixed number of CPU cycles. The
/// probe's duration shows the core's clock frequency, which lets the scripts compare slices that
/// ran at different frequencies. The probe is not part of any lap.
class Stopwatch {
 public:
  using Clock = std::chrono::steady_clock;

  struct Lap {
    Ranks steps;
    Clock::duration time;
    /// The shorter of the two clock probes that ran just before and just after the lap.
    Clock::duration clock_probe;
  };

  /// Starts the first lap, and reserves memory for the given number of laps.
  void start(std::size_t laps);
  /// Says which steps are about to run. reached() will end a lap at each multiple of `slice` among
  /// them.
  void expect(Ranks steps, Rank slice);
  /// Work that cannot seek calls this as it goes, with the number of the next step.
  void reached(Rank step) {
    if (step >= next_cut_) [[unlikely]] {
      cut(step);
    }
  }
  /// Ends the last lap of the steps that were given to expect().
  void finish() { lap(left_.end); }

  const std::vector<Lap>& laps() const { return laps_; }

 private:
  static constexpr Rank never = std::numeric_limits<Rank>::max();

  void cut(Rank step);
  void lap(Rank step);
  void probe_clock(Clock::time_point now);

  Ranks left_;  // the expected steps that no lap has covered yet
  Rank slice_ = 1;
  Rank next_cut_ = never;
  Clock::time_point lap_began_;
  Clock::duration clock_probe_{};
  std::vector<Lap> laps_;
};

/// What a row times, together with its memory and inputs. To write one, derive a class that has
/// `void run(Ranks steps, Stopwatch&)`, and pass it to work_factory().
class Work {
 public:
  Work() = default;
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;
  virtual ~Work() = default;

  /// Runs before the clock starts. It overwrites whatever an earlier run left behind, so that
  /// check() cannot mistake old output for new.
  virtual void prepare(Ranks /*steps*/) {}
  /// The timed part: does the given steps, `times` times over.
  virtual void repeat(Ranks steps, std::uint64_t times, Stopwatch& watch) = 0;
  /// Runs after the clock stops, and throws unless the steps were really done.
  virtual void check(Ranks /*steps*/) {}

  /// How long the last run would have taken at the rate that it had once it was under way, if that
  /// was measured. Ask after check().
  virtual std::optional<Stopwatch::Clock::duration> steady_time() const { return std::nullopt; }

  /// Text to append to the row's label, such as the writer that "auto" chose.
  virtual std::string label() const { return {}; }
  /// Extra figures for the result file. Family::counters must list their names.
  virtual std::map<std::string, double> counters() const { return {}; }
};

/// The CPU time that all threads of this process have used so far.
std::int64_t cpu_nanoseconds();

/// Prepares, runs and checks the given steps once, and returns the time that the run took.
Stopwatch::Clock::duration time_once(Work& work, Ranks steps);

using WorkFactory = std::function<std::unique_ptr<Work>()>;

/// Implements repeat() for a Work class that has run(). The loop calls run() directly, so a row
/// that takes a few nanoseconds does not pay for a virtual call in each iteration.
template <class Base>
struct Repeating final : Base {
  using Base::Base;
  void repeat(Ranks steps, std::uint64_t times, Stopwatch& watch) override {
    for (; times != 0; --times) Base::run(steps, watch);
  }
};

/// Returns a function that constructs the Work class `Base` from copies of the arguments.
template <class Base, class... Arguments>
WorkFactory work_factory(Arguments... arguments) {
  return [arguments...] { return std::make_unique<Repeating<Base>>(arguments...); };
}

/// Makes the compiler finish every store so far, as if something then read the memory.
template <class T>
void do_not_optimize(T* memory) {
  benchmark::DoNotOptimize(memory);
  benchmark::ClobberMemory();
}

}  // namespace gray::suite
