#include "suite/harness/work.hpp"

#include <algorithm>
#include <ctime>

#include "gray/memory.hpp"

namespace gray::suite {

void Stopwatch::start(std::size_t laps) {
  laps_.assign(laps, {});  // takes the page faults now, and not between two laps
  laps_.clear();
  probe_clock(Clock::now());
}

void Stopwatch::expect(Ranks steps, Rank slice) {
  left_ = steps;
  slice_ = slice;
  const Rank next = round_up(steps.first + 1, slice);
  next_cut_ = next < steps.end ? next : never;
}

void Stopwatch::cut(Rank step) {
  if (step >= left_.end) return;  // finish() ends the last lap, after the work has cleaned up
  lap(step);
  expect({step, left_.end}, slice_);
}

void Stopwatch::lap(Rank step) {
  const Clock::time_point now = Clock::now();
  const Clock::duration time = now - lap_began_;
  const Clock::duration probe_before = clock_probe_;
  probe_clock(now);
  laps_.push_back({{left_.first, step}, time, std::min(probe_before, clock_probe_)});
}

// Each multiplication depends on the one before, so the loop takes a fixed number of cycles, about
// two microseconds' worth. Its time follows the clock frequency, and is hardly affected by a
// program on the core's other hardware thread.
void Stopwatch::probe_clock(Clock::time_point now) {
  std::uint64_t product = 3;
  for (int i = 0; i < clock_probe_multiplications; ++i) {
    product *= product;
    asm volatile("" : "+r"(product));
  }
  lap_began_ = Clock::now();
  clock_probe_ = lap_began_ - now;
}

std::int64_t cpu_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

Stopwatch::Clock::duration time_once(Work& work, Ranks steps) {
  Stopwatch watch;
  work.prepare(steps);
  watch.start(1);
  work.repeat(steps, 1, watch);
  watch.finish();
  work.check(steps);
  return watch.laps().front().time;
}

}  // namespace gray::suite
