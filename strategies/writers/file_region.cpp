#include "writers/file_region.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "gray/error.hpp"
#include "gray/memory.hpp"

namespace gray {

FileRegion::FileRegion(Destination to, const WriterOptions& options)
    : to_(std::move(to)), total_(options.total_bytes.value_or(0)) {
  if (to_.kind != Destination::Kind::file) throw Unavailable(to_.name + " is not a regular file");
  if (to_.appends)
    throw Unavailable(to_.name + " is open for appending (>>), which ignores offsets");
  const off_t position = lseek(to_.fd, 0, SEEK_CUR);
  if (position < 0) throw Unavailable(to_.name + " cannot seek");
  start_ = static_cast<std::uint64_t>(position);
}

bool FileRegion::possible(const Destination& to) {
  return to.kind == Destination::Kind::file && !to.appends && lseek(to.fd, 0, SEEK_CUR) >= 0;
}

File FileRegion::reopen(int flags) const {
  try {
    return {descriptor_path(to_.fd), flags};
  } catch (const std::system_error& error) {
    throw Unavailable(to_.name + " cannot be opened for " +
                      ((flags & O_DIRECT) != 0 ? "O_DIRECT: " : "mapping: ") +
                      error.code().message());
  }
}

void FileRegion::allocate_ahead(std::uint64_t end) {
  // In steps, so that a run that is killed leaves little allocated past the end of its file.
  constexpr std::uint64_t step = 64 * mib;
  const std::lock_guard lock(mutex_);
  if (std::min(end, total_) <= allocated_) return;
  const std::uint64_t from = std::exchange(allocated_, std::min(round_up(end, step), total_));
  fallocate(to_.fd, FALLOC_FL_KEEP_SIZE, static_cast<off_t>(start_ + from),
            static_cast<off_t>(allocated_ - from));
}

void FileRegion::reach(std::uint64_t end) {
  const std::lock_guard lock(mutex_);
  reached_ = std::max(reached_, end);
}

void FileRegion::finish() const {
  if (lseek(to_.fd, static_cast<off_t>(start_ + reached_), SEEK_SET) < 0) {
    throw_errno("cannot seek in", to_.name);
  }
}

}  // namespace gray
