#include "suite/harness/context.hpp"

#include <omp.h>
#include <sys/utsname.h>

#include <filesystem>
#include <fstream>
#include <limits>
#include <regex>

#include "gray/simd.hpp"
#include "suite/harness/work.hpp"

namespace gray::suite {
namespace {

constexpr std::string_view format_version = "1";

// The text after "KEY: " on the first line of /proc/cpuinfo that has it.
std::string cpu_info(std::string_view key) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with(key) && colon != std::string::npos) return line.substr(colon + 2);
  }
  return {};
}

std::string cpu_model() {
  if (std::string name = cpu_info("model name"); !name.empty()) return name;
  const std::string part = cpu_info("CPU part");  // Arm has numbers, not names
  return part.empty() ? "unknown" : "Arm " + cpu_info("CPU implementer") + " part " + part;
}

// The type of the file system that holds the folder. That is the mount with the longest matching
// path and, among equals, the one that was mounted last.
std::string file_system_of(const std::filesystem::path& folder) {
  const std::string path = std::filesystem::canonical(folder) / "";
  std::string found = "unknown";
  std::size_t longest = 0;
  const std::regex escaped_space(R"(\\040)");
  std::ifstream mounts("/proc/self/mounts");
  for (std::string device, point, type; mounts >> device >> point >> type;) {
    mounts.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    point = std::regex_replace(point, escaped_space, " ");
    if (!point.ends_with('/')) point += '/';
    if (path.starts_with(point) && point.size() >= longest) {
      longest = point.size();
      found = type;
    }
  }
  return found;
}

// A clock probe's time includes one reading of the clock, which the scripts subtract.
[[maybe_unused]] std::chrono::nanoseconds time_to_read_clock() {
  using Clock = Stopwatch::Clock;
  constexpr int readings = 100;
  Clock::duration least = Clock::duration::max();
  for (int trial = 0; trial < 20; ++trial) {
    const Clock::time_point first = Clock::now();
    Clock::time_point last;
    for (int i = 0; i < readings; ++i) last = Clock::now();
    least = std::min(least, last - first);
  }
  return least / readings;
}

void record(const std::string& key, std::string_view value) {
  benchmark::AddCustomContext("gray_" + key, std::string(value));
}

}  // namespace

void record_context(const Settings& settings) {
  utsname system{};
  uname(&system);
  record("format_version", format_version);
  record("version", build_info.version);
  record("commit", build_info.commit);
  record("compiler", build_info.compiler);
  record("build_type", build_info.build_type);
  record("flags", build_info.flags);
  record("cpu_model", cpu_model());
  // The process's affinity at its start. The library's own num_cpus counts the whole machine.
  record("usable_cpus", std::to_string(omp_get_num_procs()));
  record("simd_target", simd_target());
  record("kernel", std::string(system.sysname) + " " + system.release);
  record("scratch_fs", file_system_of(settings.scratch));
#ifdef __x86_64__
  // A 64-bit multiplication takes three cycles on Intel's Core and Xeon, and on AMD's Zen. Arm
  // cores differ from one another, so there the probe cannot be turned into cycles.
  record("probe_cycles", std::to_string(3 * clock_probe_multiplications));
  record("clock_read_ns", std::to_string(time_to_read_clock().count()));
#endif
}

}  // namespace gray::suite
