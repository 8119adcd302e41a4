// direct: O_DIRECT, which writes from our buffer to the device without using the page cache. One
// buffer is filled while a second thread writes the other.
//
// O_DIRECT needs the address, the file offset and the size all to be aligned. So each buffer
// corresponds to a part of the file that begins at an aligned offset. Bytes after its last whole
// block are moved to the start of the next buffer. The unaligned start and end of the whole output
// are written through the ordinary descriptor.
#include <fcntl.h>

#include <algorithm>
#include <future>

#include "gray/error.hpp"
#include "system/file_system.hpp"
#include "writers/buffered.hpp"
#include "writers/file_region.hpp"

namespace gray {
namespace {

constexpr std::size_t block = 4096;  // a multiple of every usual sector size

// The kernel shortens a write that crosses the file-size limit, and then rejects it as unaligned.
// Checking the limit first gives an error that names the real cause.
void write_blocks(const Destination& to, std::span<const char> blocks, std::uint64_t offset) {
  check_file_size_limit(to, offset + blocks.size());
  write_all_at(to, blocks, offset);
}

class DirectWriter final : public Copying<DirectWriter> {
 public:
  DirectWriter(const Destination& to, const WriterOptions& options)
      : region_(to, options),
        file_(region_.reopen(O_WRONLY | O_DIRECT)),
        direct_(file_.fd(), to.name),
        pages_(2 * (buffer_size(options, 8 * mib) + block)),
        buffer_(pages_.as().first(pages_.as().size() / 2)),
        spare_(pages_.as().last(buffer_.size())),
        offset_(region_.start() / block * block),
        begin_(region_.start() % block),
        end_(begin_) {
    if (caches_direct_writes(file_.fd())) {
      throw Unavailable("the file system of " + to.name + " caches writes even with O_DIRECT");
    }
  }

  std::span<char> acquire(std::size_t wanted) override {
    if (buffer_.size() - end_ < wanted) send_whole_blocks();
    return buffer_.subspan(end_);
  }
  void commit(std::size_t used) override { end_ += used; }

  void finish() override {
    send_whole_blocks();
    wait();
    write_all_at(region_.destination(), buffer_.first(end_).subspan(begin_), offset_ + begin_);
    region_.reach(offset_ + end_ - region_.start());
    region_.finish();
    file_.close(direct_.name);
  }
  int helper_threads() const override { return wrote_in_background_ ? 1 : 0; }

 private:
  void wait() {
    if (in_flight_.valid()) in_flight_.get();
  }

  [[gnu::noinline]] void send_whole_blocks() {
    const std::size_t whole = end_ / block * block;
    if (whole == 0) return;
    wait();
    const std::size_t aligned = round_up(begin_, block);
    region_.allocate_ahead(offset_ + whole - region_.start());
    write_all_at(region_.destination(), buffer_.first(aligned).subspan(begin_), offset_ + begin_);
    // If no thread can be started, the write is deferred, and wait() performs it.
    in_flight_ =
        std::async(std::launch::async | std::launch::deferred, write_blocks, std::cref(direct_),
                   buffer_.first(whole).subspan(aligned), offset_ + aligned);
    wrote_in_background_ |=
        in_flight_.wait_for(std::chrono::seconds(0)) != std::future_status::deferred;
    std::copy_n(buffer_.data() + whole, end_ - whole, spare_.data());
    std::swap(buffer_, spare_);
    offset_ += whole;
    end_ -= whole;
    begin_ = 0;
  }

  FileRegion region_;
  File file_;
  Destination direct_;
  Pages pages_;
  std::span<char> buffer_;
  std::span<char> spare_;
  std::uint64_t offset_;  // the file offset of buffer_[0]
  std::size_t begin_;     // buffer_ holds output from begin_ up to end_
  std::size_t end_;
  bool wrote_in_background_ = false;
  std::future<void> in_flight_;  // declared last, so that it ends before the buffers are freed
};

}  // namespace

extern const WriterKind direct_writer{
    .name = "direct",
    .summary = "O_DIRECT, past the page cache; files only",
    .open = open_as<DirectWriter>,
    .has_helpers = true,
    .only_for = Destination::Kind::file,
};

}  // namespace gray
