// mmap: text is made straight into the page cache, one mapped window at a time.
//
// A store to a page that the disk has no room for is SIGBUS, not an error. So each window's blocks
// are allocated before it is mapped, and a file system that cannot promise that is refused.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "gray/error.hpp"
#include "system/file_system.hpp"
#include "writers/buffered.hpp"
#include "writers/file_region.hpp"

namespace gray {
namespace {

struct Window {
  Mapping mapping;
  std::span<char> room;
};

class MmapWriter final : public Copying<MmapWriter, PositionalWriter> {
 public:
  MmapWriter(const Destination& to, const WriterOptions& options)
      : region_(to, options),
        file_(region_.reopen(O_RDWR)),  // a shell's `>` is write-only, which cannot be mapped
        window_bytes_(buffer_size(options, 16 * mib)),
        total_(options.total_bytes.value_or(0)) {
    if (!options.total_bytes) throw Unavailable("the size of the output is not known ahead");
    void* const probe = mmap(nullptr, 1, PROT_WRITE, MAP_SHARED, file_.fd(), 0);
    if (probe == MAP_FAILED) throw Unavailable("the file system of " + to.name + " cannot map it");
    munmap(probe, 1);
    if (copies_on_write(file_.fd())) {
      throw Unavailable("the file system of " + to.name +
                        " is copy-on-write, so it cannot promise space ahead");
    }
    const auto start = static_cast<off_t>(region_.start());
    if (total_ != 0 && fallocate(file_.fd(), FALLOC_FL_KEEP_SIZE, start, 1) != 0 &&
        errno == EOPNOTSUPP) {
      throw Unavailable("the file system of " + to.name + " cannot allocate space ahead");
    }
  }

  std::span<char> acquire(std::size_t wanted) override {
    if (window_.room.size() < wanted) next_window();
    return window_.room.first(
        std::min(window_.room.size(), std::max(wanted, default_buffer_bytes)));
  }

  void commit(std::size_t used) override {
    window_.room = window_.room.subspan(used);
    committed_ += used;
  }

  void place(std::uint64_t offset, std::span<char> scratch,
             const std::function<void(char*)>& fill) override {
    if (scratch.empty()) return;
    fill(map(offset, scratch.size()).room.data());
    region_.reach(offset + scratch.size());
  }
  std::size_t piece_bytes() const override { return window_bytes_; }

  void finish() override {
    window_ = {};
    region_.reach(committed_);
    region_.finish();
    file_.close(region_.destination().name);
  }

 private:
  [[gnu::noinline]] void next_window() {
    window_ = {};
    window_ = map(committed_, window_bytes_);
  }

  // The last window may reach past the end of the output, where nothing is allocated or touched.
  Window map(std::uint64_t offset, std::size_t bytes) const {
    const std::string& name = region_.destination().name;
    const std::uint64_t at = region_.start() + offset;
    const std::size_t used = std::min<std::uint64_t>(bytes, total_ - std::min(total_, offset));
    while (used != 0 &&
           fallocate(file_.fd(), 0, static_cast<off_t>(at), static_cast<off_t>(used)) != 0) {
      if (errno != EINTR) throw_errno("cannot write to", name);
    }
    const std::size_t lead = at % static_cast<std::size_t>(getpagesize());
    void* const start = mmap(nullptr, lead + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.fd(),
                             static_cast<off_t>(at - lead));
    if (start == MAP_FAILED) throw_errno("cannot map", name);
    Mapping mapping(static_cast<char*>(start), Unmap{lead + bytes});
    const std::span<char> room(mapping.get() + lead, bytes);
    madvise(start, lead + bytes, MADV_HUGEPAGE);
    // Fault all the pages in with one call, which is faster than a fault for each. It also reports
    // EFAULT where a store would have raised SIGBUS.
    if (used != 0 && madvise(start, lead + used, MADV_POPULATE_WRITE) != 0 && errno == EFAULT) {
      throw_errno("cannot write to", name, EIO);
    }
    return {std::move(mapping), room};
  }

  FileRegion region_;
  File file_;
  std::size_t window_bytes_;
  std::uint64_t total_;
  Window window_;
  std::uint64_t committed_ = 0;
};

}  // namespace

extern const WriterKind mmap_writer{
    .name = "mmap",
    .summary = "text made straight into mapped windows of the file; files only",
    .open = open_as<MmapWriter>,
    .threaded = true,
    .only_for = Destination::Kind::file,
};

}  // namespace gray
