#include "writers/file_region.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "gray/error.hpp"

namespace gray {

FileRegion::FileRegion(Destination to, const WriterOptions& options)
    : to_(std::move(to)), allocator_(to_, options.total_bytes) {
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
  const std::lock_guard lock(mutex_);
  allocator_.reach(end);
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
