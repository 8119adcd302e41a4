#include "writers/uring_workers.hpp"

#include <filesystem>
#include <fstream>

#include "system/kernel_figure.hpp"

namespace gray {

UringWorkers::Switches UringWorkers::look() {
  Switches switches;
  std::error_code no_proc;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", no_proc)) {
    std::string name;
    std::ifstream(thread.path() / "comm") >> name;
    if (!name.starts_with("iou-wrk")) continue;
    const std::filesystem::path status = thread.path() / "status";
    switches[thread.path()] = kernel_figure(status, "voluntary_ctxt_switches:").value_or(0) +
                              kernel_figure(status, "nonvoluntary_ctxt_switches:").value_or(0);
  }
  return switches;
}

int UringWorkers::count() const {
  int workers = 0;
  for (const auto& [thread, switches] : look()) {
    if (!before_.contains(thread) || before_.at(thread) != switches) ++workers;
  }
  return workers;
}

}  // namespace gray
