// What most writers share: one buffer, lent piece by piece and drained when it is full.
#pragma once

#include <algorithm>
#include <utility>

#include "gray/allocator.hpp"
#include "gray/memory.hpp"
#include "gray/writer.hpp"

namespace gray {

/// Half of a typical L2 cache: large enough to hide the system call, small enough to stay cached.
inline constexpr std::size_t default_buffer_bytes = 256 * kib;

/// For plain write(2). It holds a pipe's lock while it copies, so there small pieces do better: the
/// reader gets its turn sooner. A short output is done before a huge page would have been zeroed.
inline std::size_t best_write_bytes(const Destination& to, const WriterOptions& options) {
  if (to.kind == Destination::Kind::pipe) return 16 * kib;
  const bool is_short = options.total_bytes.value_or(huge_page_bytes) < huge_page_bytes;
  return is_short ? 64 * kib : default_buffer_bytes;
}

/// The size that the options ask for, checked, or else the writer's own.
std::size_t buffer_size(const WriterOptions& options, std::size_t own = default_buffer_bytes);

/// How far a loan may run past the end of a buffer. Lines do not divide a buffer evenly, yet writes
/// of whole, aligned buffers let the page cache use large folios, which is a fifth faster. So the
/// last lines spill over, and the spill opens the next buffer.
inline constexpr std::size_t spill_bytes = 16 * kib;

/// `Base` is Writer or PositionalWriter.
template <class Base = Writer>
class Buffered : public Copying<Buffered<Base>, Base> {
 public:
  std::span<char> acquire(std::size_t wanted) final {
    if (used_ >= capacity_) drain_whole_buffers();
    return buffer_.as().subspan(used_, capacity_ - used_ + std::min(wanted, spill_bytes));
  }
  void commit(std::size_t used) final { used_ += used; }

  void append(std::span<const char> bytes) final {
    if (bytes.size() >= min_buffer_bytes) return drain_without_copying(bytes);
    Copying<Buffered, Base>::append(bytes);
  }

  void finish() override { drain(buffer_.as().first(std::exchange(used_, 0))); }

 protected:
  explicit Buffered(std::size_t bytes) : capacity_(bytes), buffer_(bytes + spill_bytes) {}
  std::size_t capacity() const { return capacity_; }

 private:
  virtual void drain(std::span<const char> bytes) = 0;

  [[gnu::noinline]] void drain_without_copying(std::span<const char> bytes) {
    Buffered::finish();
    drain(bytes);
  }

  [[gnu::noinline]] void drain_whole_buffers() {
    std::span<const char> rest = buffer_.as().first(used_);
    for (; rest.size() >= capacity_; rest = rest.subspan(capacity_)) drain(rest.first(capacity_));
    std::copy(rest.begin(), rest.end(), buffer_.as().data());
    used_ = rest.size();
  }

  std::size_t capacity_;
  Pages buffer_;
  std::size_t used_ = 0;
};

/// For writers over a library's own buffering: each loan goes to the library as it comes back, so
/// that the library sees lines when it is fed lines, and blocks when it is fed blocks.
class Forwarding : public Writer {
 public:
  std::span<char> acquire(std::size_t /*wanted*/) final { return buffer_.as(); }
  void commit(std::size_t used) final { append(buffer_.as().first(used)); }
  void append(std::span<const char> bytes) override = 0;

 protected:
  Forwarding(const Destination& to, const WriterOptions& options)
      : buffer_(buffer_size(options, best_write_bytes(to, options))),
        allocator_(to, options.total_bytes) {}

  BlockAllocator& allocator() { return allocator_; }

 private:
  Pages buffer_;
  BlockAllocator allocator_;
};

/// The `open` of a WriterKind whose class takes the same arguments.
template <class Class>
std::unique_ptr<Writer> open_as(const Destination& to, const WriterOptions& options) {
  return std::make_unique<Class>(to, options);
}

}  // namespace gray
