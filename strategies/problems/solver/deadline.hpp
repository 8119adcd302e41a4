// The time limit, cheap enough to check in inner loops.
#pragma once

#include "gray/solve.hpp"

namespace gray::solver {

struct TimeIsUp {};

class Deadline {
 public:
  explicit Deadline(Seconds limit) : limit_(limit) {}

  /// Counts a step of work, and throws TimeIsUp soon after the limit has passed.
  void tick() {
    if (++ticks_ % 16384 == 0 && Clock::now() - begun_ > limit_) throw TimeIsUp();
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point begun_ = Clock::now();
  Seconds limit_;
  unsigned ticks_ = 0;
};

}  // namespace gray::solver
