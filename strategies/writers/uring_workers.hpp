// The threads to which io_uring hands a write that would block. From Linux 5.12 they are threads of
// the process, and can be counted. They outlive their ring, so one counts only if it has run since.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace gray {

class UringWorkers {
 public:
  /// How many have run since this object was made, and still exist.
  int count() const;

 private:
  using Switches = std::map<std::string, std::uint64_t>;  // context switches, by thread
  static Switches look();

  Switches before_ = look();
};

}  // namespace gray
