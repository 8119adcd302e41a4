#include "gray/threads.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>

namespace gray {

int available_threads() { return std::min(omp_get_max_threads(), omp_get_thread_limit()); }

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
