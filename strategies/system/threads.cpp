#include "gray/threads.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>

#include <algorithm>

#include "gray/error.hpp"

namespace gray {
namespace {

int run_region(int threads) {
  int members = 0;
#pragma omp parallel num_threads(threads) reduction(+ : members)
  ++members;
  return members;
}

}  // namespace

int available_threads() { return std::min(omp_get_max_threads(), omp_get_thread_limit()); }

void require_threads(int threads) {
  if (threads <= 1) return;
  const auto refuse = [threads](const std::string& cause) {
    throw Unavailable(fmt::format("OpenMP will not promise {} threads: {}", threads, cause));
  };
  // A trial proves nothing here: the size of each team follows the load of the moment.
  if (omp_get_dynamic() != 0) refuse("OMP_DYNAMIC is true");
  if (omp_get_active_level() >= omp_get_max_active_levels()) {
    refuse(fmt::format("OMP_MAX_ACTIVE_LEVELS is {}", omp_get_max_active_levels()));
  }
  if (threads > omp_get_thread_limit()) {
    refuse(fmt::format("OMP_THREAD_LIMIT is {}", omp_get_thread_limit()));
  }
  if (const int members = run_region(threads); members != threads) {
    refuse(fmt::format("a trial region got {}", members));
  }
}

void rest_threads() {
#ifdef KMP_VERSION_MAJOR
  // LLVM's threads spin out their 200 ms through a soft pause, and after a hard one libomp 14
  // aborts in a forked child. So they leave one more region, this time with no time to spin.
  const int spin_time = kmp_get_blocktime();
  kmp_set_blocktime(0);
  run_region(available_threads());
  kmp_set_blocktime(spin_time);
#endif
  omp_pause_resource_all(omp_pause_soft);
}

Team::Team() : home_cpu_(sched_getcpu()) {}

void Team::spread() const {
  if (omp_get_num_threads() > 1) spread(omp_get_thread_num());
}

void Team::spread(int member) const {
  if (member == 0) {
    sched_yield();  // lets members that wait on this CPU run, and leave
    return;
  }
  cpu_set_t allowed;
  if (sched_getcpu() != home_cpu_ || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  int cpu = home_cpu_;
  for (int steps = member % CPU_COUNT(&allowed); steps > 0;) {
    cpu = (cpu + 1) % CPU_SETSIZE;
    if (CPU_ISSET(cpu, &allowed)) --steps;
  }
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(cpu, &only);
  sched_setaffinity(0, sizeof only, &only);
  sched_setaffinity(0, sizeof allowed, &allowed);
}

}  // namespace gray
