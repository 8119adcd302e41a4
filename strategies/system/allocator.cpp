#include "gray/allocator.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "gray/memory.hpp"
#include "system/file_system.hpp"

namespace gray {

BlockAllocator::BlockAllocator(const Destination& to, std::optional<std::uint64_t> total)
    : fd_(to.fd), total_(total.value_or(0)) {
  if (total_ == 0 || to.kind != Destination::Kind::file || to.appends) return;
  const off_t position = lseek(fd_, 0, SEEK_CUR);
  if (position < 0 || copies_on_write(fd_)) return;
  start_ = static_cast<std::uint64_t>(position);
  covered_ = 0;
}

void BlockAllocator::allocate(std::uint64_t end) {
  // In steps, so that a run that is killed leaves little allocated past the end of its file.
  constexpr std::uint64_t step = 64 * mib;
  const std::uint64_t until = std::min(round_up(end, step), total_);
  const int result = fallocate(fd_, FALLOC_FL_KEEP_SIZE, static_cast<off_t>(start_ + covered_),
                               static_cast<off_t>(until - covered_));
  const bool unsupported = result != 0 && errno == EOPNOTSUPP;
  covered_ = until == total_ || unsupported ? everything : until;
}

}  // namespace gray
