// What the control groups of this process leave it: containers and systemd set their limits there.
#pragma once

#include <cstdint>

namespace gray {

/// Both are the least over its groups and their ancestors, and very large where there is no limit.
std::uint64_t memory_left_in_cgroups();
/// The quota of CPU time, in whole CPUs, rounded up.
std::uint64_t cpus_in_cgroups();

}  // namespace gray
