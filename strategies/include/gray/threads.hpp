// Getting threads onto cores of their own.
//
// Some kernels, in virtual machines above all, wake a thread on its parent's CPU and take a tenth
// of a second to move it. Two threads are then slower than one. These calls move a thread once, and
// leave it as free as it was: nothing stays pinned.
#pragma once

namespace gray {

/// OMP_NUM_THREADS, or else the CPUs that this process's affinity and cgroup quota give it.
int available_threads();

/// Starts OpenMP's threads ahead of the regions that will use them. If the system refuses one,
/// OpenMP ends the process, with status 1 or an abort; here it ends with a message and status 2
/// instead.
void start_threads(int threads);

/// Throws Unavailable, naming the cause, unless an OpenMP region is sure to get that many threads.
void require_threads(int threads);

/// Stops idle OpenMP threads spinning, so that they take no CPU from what runs next. The next
/// region pays to wake them or to start them again. Call it outside any region. Under
/// OMP_WAIT_POLICY=active, LLVM's threads spin on.
void rest_threads();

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
