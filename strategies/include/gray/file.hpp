// File descriptors: owning one, knowing what is behind it, and writing all of a buffer to it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>

namespace gray {

class File {
 public:
  File() = default;
  explicit File(int fd) : fd_(fd) {}
  /// Opens a path with open(2)'s flags, or throws.
  File(const std::string& path, int flags);
  File(File&& other) noexcept : fd_(other.release()) {}
  File& operator=(File&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~File();

  int fd() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  /// Closes, and throws if the file system reports a late write error.
  void close(const std::string& name);

 private:
  int fd_ = -1;
};

/// Fills any of descriptors 0 to 2 that is closed with one that fails just as well, so that no file
/// opened later is taken for a standard stream.
void reserve_standard_descriptors();

/// The path by which an open file can be opened or linked again, even if it has no name.
std::string descriptor_path(int fd);

/// Where output goes. It does not own the descriptor.
struct Destination {
  enum class Kind { null, pipe, file, other };

  /// Inspects a descriptor. Throws if it is not open for writing.
  Destination(int descriptor, std::string name_in_messages);

  int fd;
  std::string name;
  Kind kind = Kind::other;
  bool appends = false;  ///< Opened with `>>`.
  bool nonblocking = false;
};

/// Takes what a call that writes has returned, and gives the bytes that went out. Returns 0 where
/// the call should be repeated, after waiting for room if need be; throws on a real error.
std::size_t bytes_written(const Destination& to, std::ptrdiff_t result);

void write_all(const Destination& to, std::span<const char> bytes);
void write_all_at(const Destination& to, std::span<const char> bytes, std::uint64_t offset);

/// Throws Unavailable unless the destination is a pipe and the kernel allows vmsplice.
void require_splicing(const Destination& to);
/// Gives the pipe references to the bytes, which must never change afterwards.
void splice_all(const Destination& to, std::span<const char> bytes);

/// Reads once, through signals and a non-blocking descriptor. Returns 0 at the end of input.
std::size_t read_some(int fd, const std::string& name, std::span<char> into);

/// Makes a pipe as large as an unprivileged process may, so that its ends wake each other less.
void enlarge_pipe(int fd);
/// Enlarges the pipe, and throws Unavailable unless it then holds 1 MiB.
void require_large_pipe(const Destination& to);

/// Throws what a write would, "File too large", if a file of `bytes` exceeds `ulimit -f`.
void check_file_size_limit(const Destination& to, std::uint64_t bytes);

/// Throws Unavailable unless the file system that holds `fd` has room for `bytes`.
void require_free_space(int fd, const std::string& name, std::uint64_t bytes);

}  // namespace gray
