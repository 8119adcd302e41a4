#include "gray/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "system/file_system.hpp"
#include "system/kernel_figure.hpp"

namespace gray {
namespace {

// Whether a call that just failed is worth repeating. A non-blocking descriptor is waited for, not
// switched to blocking: its flags are shared with other processes.
bool ready_to_retry(int fd, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd waiting{fd, event, 0};
  poll(&waiting, 1, -1);
  return true;
}

// Leaves the cause in errno if it fails.
bool try_to_enlarge_pipe(int fd) {
  constexpr int wanted = mib;  // the default of /proc/sys/fs/pipe-max-size
  return fcntl(fd, F_GETPIPE_SZ) >= wanted || fcntl(fd, F_SETPIPE_SZ, wanted) >= wanted;
}

}  // namespace

File::File(const std::string& path, int flags) : fd_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (fd_ < 0) throw_errno("cannot open", path);
}

File::~File() {
  if (fd_ >= 0) ::close(fd_);
}

void File::close(const std::string& name) {
  if (::close(release()) != 0 && errno != EINTR) throw_errno("cannot write to", name);
}

void reserve_standard_descriptors() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

std::string descriptor_path(int fd) { return fmt::format("/proc/self/fd/{}", fd); }

Destination::Destination(int descriptor, std::string name_in_messages)
    : fd(descriptor), name(std::move(name_in_messages)) {
  struct stat status {};
  const int flags = fcntl(fd, F_GETFL);
  if (flags < 0 || fstat(fd, &status) != 0) throw_errno("cannot write to", name);
  if ((flags & O_ACCMODE) == O_RDONLY) throw_errno("cannot write to", name, EBADF);
  if (S_ISREG(status.st_mode)) kind = Kind::file;
  if (S_ISFIFO(status.st_mode)) kind = Kind::pipe;
  if (S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, 3)) kind = Kind::null;
  appends = (flags & O_APPEND) != 0;
  nonblocking = (flags & O_NONBLOCK) != 0;
}

std::size_t bytes_written(const Destination& to, std::ptrdiff_t result) {
  if (result > 0) return static_cast<std::size_t>(result);
  if (result == 0) throw_errno("cannot write to", to.name, EIO);
  if (!ready_to_retry(to.fd, POLLOUT)) throw_errno("cannot write to", to.name);
  return 0;
}

void write_all(const Destination& to, std::span<const char> bytes) {
  while (!bytes.empty()) {
    bytes = bytes.subspan(bytes_written(to, write(to.fd, bytes.data(), bytes.size())));
  }
}

void write_all_at(const Destination& to, std::span<const char> bytes, std::uint64_t offset) {
  for (std::size_t done = 0; done < bytes.size();) {
    const auto at = static_cast<off_t>(offset + done);
    done += bytes_written(to, pwrite(to.fd, &bytes[done], bytes.size() - done, at));
  }
}

void require_splicing(const Destination& to) {
  if (to.kind != Destination::Kind::pipe) throw Unavailable(to.name + " is not a pipe");
  const iovec nothing{};
  if (vmsplice(to.fd, &nothing, 1, 0) < 0) {
    throw Unavailable("the kernel refuses vmsplice: " + std::generic_category().message(errno));
  }
}

void splice_all(const Destination& to, std::span<const char> bytes) {
  while (!bytes.empty()) {
    const iovec piece{const_cast<char*>(bytes.data()), bytes.size()};
    bytes = bytes.subspan(bytes_written(to, vmsplice(to.fd, &piece, 1, 0)));
  }
}

std::size_t read_some(int fd, const std::string& name, std::span<char> into) {
  for (;;) {
    const ssize_t result = read(fd, into.data(), into.size());
    if (result >= 0) return static_cast<std::size_t>(result);
    if (!ready_to_retry(fd, POLLIN)) throw_errno("cannot read", name);
  }
}

void enlarge_pipe(int fd) { try_to_enlarge_pipe(fd); }  // a refusal only costs speed

void require_large_pipe(const Destination& to) {
  if (to.kind != Destination::Kind::pipe) throw Unavailable(to.name + " is not a pipe");
  if (try_to_enlarge_pipe(to.fd)) return;
  const int code = errno;
  const std::string cause =
      code == EPERM ? "that exceeds fs.pipe-max-size, or this user's fs.pipe-user-pages-soft"
                    : std::generic_category().message(code);
  throw Unavailable(fmt::format("{} holds {} bytes, and is refused 1 MiB: {}", to.name,
                                fcntl(to.fd, F_GETPIPE_SZ), cause));
}

void check_file_size_limit(const Destination& to, std::uint64_t bytes) {
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) {
    throw_errno("cannot write to", to.name, EFBIG);
  }
}

void require_free_space(int fd, const std::string& name, std::uint64_t bytes) {
  struct statvfs space {};
  if (fstatvfs(fd, &space) != 0 || space.f_blocks == 0) return;  // it keeps no count
  const std::uint64_t free = std::uint64_t{space.f_bavail} * space.f_frsize;
  if (bytes > free) {
    throw Unavailable(fmt::format("not enough free space for {}: it needs {}, and {} is free", name,
                                  format_bytes(bytes), format_bytes(free)));
  }
  // A tmpfs may be larger than the memory behind it, and then the writer is killed.
  if (!lives_in_memory(fd)) return;
  const std::uint64_t swap = kernel_figure("/proc/meminfo", "SwapFree:").value_or(0) * kib;
  if (bytes > swap) require_memory(bytes - swap, name + ", on a tmpfs,");
}

}  // namespace gray
