// write: one cache-resident buffer and write(2). It serves every destination, and shares a
// descriptor with other processes as they expect. A file's blocks are allocated ahead.
#include "writers/buffered.hpp"
#include "writers/file_region.hpp"

namespace gray {
namespace {

class WriteWriter final : public Buffered<> {
 public:
  WriteWriter(const Destination& to, const WriterOptions& options)
      : Buffered(buffer_size(options, best_write_bytes(to))), to_(to) {
    if (FileRegion::possible(to)) region_.emplace(to, options);
  }

 private:
  void drain(std::span<const char> bytes) override {
    drained_ += bytes.size();
    if (region_) region_->allocate_ahead(drained_);
    write_all(to_, bytes);
  }

  Destination to_;
  std::optional<FileRegion> region_;
  std::uint64_t drained_ = 0;
};

}  // namespace

extern const WriterKind write_writer{
    .name = "write",
    .summary = "one buffer and write(2)",
    .open = open_as<WriteWriter>,
};

}  // namespace gray
