// Getting threads onto cores of their own.
//
// Some kernels, in virtual machines above all, wake a thread on its parent's CPU and take a tenth
// of a second to move it. Two threads are then slower than one. These calls move a thread once, and
// leave it as free as it was: nothing stays pinned.
#pragma once

namespace gray {

/// As many threads as OpenMP would use: the CPUs at hand, or OMP_NUM_THREADS.
int available_threads();

/// Make one before starting threads or processes, and have each of them call spread().
class Team {
 public:
  Team();

  /// For every thread of an OpenMP region, first thing.
  void spread() const;
  /// For anything else: member 0 is the thread that made the team.
  void spread(int member) const;

 private:
  int home_cpu_;
};

}  // namespace gray
