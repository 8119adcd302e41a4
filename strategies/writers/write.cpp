// write: one cache-resident buffer and write(2). It serves every destination, and shares a
// descriptor with other processes as they expect. A file's blocks are allocated ahead.
#include "writers/buffered.hpp"

namespace gray {
namespace {

class WriteWriter final : public Buffered<> {
 public:
  WriteWriter(const Destination& to, const WriterOptions& options)
      : Buffered(buffer_size(options, best_write_bytes(to, options))),
        to_(to),
        allocator_(to, options.total_bytes) {}

 private:
  void drain(std::span<const char> bytes) override {
    allocator_.advance(bytes.size());
    write_all(to_, bytes);
  }

  Destination to_;
  BlockAllocator allocator_;
};

}  // namespace

extern const WriterKind write_writer{
    .name = "write",
    .summary = "a buffer of your own, passed to write(2) whenever it is full",
    .open = open_as<WriteWriter>,
};

}  // namespace gray
