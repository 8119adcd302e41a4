#include "gray/memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <limits>

#include "gray/error.hpp"
#include "system/kernel_figure.hpp"

namespace gray {
namespace {

namespace fs = std::filesystem;
constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

std::uint64_t left_of(std::uint64_t limit, std::uint64_t used) {
  return limit - std::min(limit, used);
}

struct CgroupFiles {
  std::string_view controller, mount, limit, anonymous_use;
};

std::uint64_t left_in_cgroups(const CgroupFiles& files) {
  std::uint64_t left = unlimited;
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const std::size_t at = line.find(files.controller);
    if (at == std::string::npos) continue;
    for (fs::path group = line.substr(at + files.controller.size());; group = group.parent_path()) {
      const fs::path folder = files.mount / group;
      const auto limit = kernel_figure(folder / files.limit).value_or(unlimited);
      const auto used = kernel_figure(folder / "memory.stat", files.anonymous_use).value_or(0);
      left = std::min(left, left_of(limit, used));
      if (!group.has_relative_path()) break;
    }
  }
  return left;
}

std::uint64_t left_in_limit(int resource, std::string_view use) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return left_of(limit.rlim_cur, kernel_figure("/proc/self/status", use).value_or(0) * kib);
}

}  // namespace

void Unmap::operator()(char* start) const { munmap(start, bytes); }

Pages::Pages(std::size_t bytes) : bytes_(bytes) {
  const bool huge = bytes >= 128 * kib;
  const std::size_t mapped = huge ? round_up(bytes, huge_page_bytes) + huge_page_bytes : bytes + 1;
  void* const start = mmap(nullptr, mapped, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw_errno("cannot allocate", format_bytes(bytes), ENOMEM);
  mapping_ = Mapping(static_cast<char*>(start), Unmap{mapped});
  data_ = mapping_.get();
  if (!huge) return;
  data_ += -reinterpret_cast<std::uintptr_t>(start) % huge_page_bytes;
  madvise(start, mapped, MADV_HUGEPAGE);
  // A fork would make every page fault again on its next write.
  madvise(start, mapped, MADV_DONTFORK);
}

std::uint64_t available_memory() {
  return std::min({
      kernel_figure("/proc/meminfo", "MemAvailable:").value_or(unlimited / kib) * kib,
      left_in_cgroups({"0::/", "/sys/fs/cgroup", "memory.max", "anon"}),
      left_in_cgroups({":memory:/", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"}),
      left_in_limit(RLIMIT_AS, "VmSize:"),
      left_in_limit(RLIMIT_DATA, "VmData:"),
  });
}

void require_memory(std::uint64_t bytes, std::string_view who) {
  constexpr std::uint64_t margin = 32 * mib;  // for the rest of the program
  if (bytes <= margin) return;
  const std::uint64_t available = left_of(available_memory(), margin);
  if (bytes > available) {
    throw Unavailable(fmt::format("{} needs {} of memory, and {} is available", who,
                                  format_bytes(bytes), format_bytes(available)));
  }
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  constexpr std::array units{"kB", "MB", "GB", "TB"};
  auto value = static_cast<double>(bytes) / 1000;
  std::size_t unit = 0;
  for (; value >= 1000 && unit + 1 < units.size(); ++unit) value /= 1000;
  return fmt::format("{:.1f} {}", value, units[unit]);
}

}  // namespace gray
