// pwrite: every thread writes its own pieces at computed offsets, into blocks allocated ahead.
#include "writers/buffered.hpp"
#include "writers/file_region.hpp"

namespace gray {
namespace {

class PwriteWriter final : public Buffered<PositionalWriter> {
 public:
  PwriteWriter(const Destination& to, const WriterOptions& options)
      : Buffered(buffer_size(options, mib)), region_(to, options) {}

  void place(std::uint64_t offset, std::span<char> scratch,
             const std::function<void(char*)>& fill) override {
    fill(scratch.data());
    write_at(offset, scratch);
  }
  std::size_t piece_bytes() const override { return capacity(); }

  void finish() override {
    Buffered::finish();
    region_.finish();
  }

 private:
  void drain(std::span<const char> bytes) override {
    write_at(drained_, bytes);
    drained_ += bytes.size();
  }

  void write_at(std::uint64_t offset, std::span<const char> bytes) {
    region_.allocate_ahead(offset + bytes.size());
    write_all_at(region_.destination(), bytes, region_.start() + offset);
    region_.reach(offset + bytes.size());
  }

  FileRegion region_;
  std::uint64_t drained_ = 0;
};

}  // namespace

extern const WriterKind pwrite_writer{
    .name = "pwrite",
    .summary = "pwrite(2) from OpenMP threads, at computed offsets; files only",
    .open = open_as<PwriteWriter>,
    .threaded = true,
    .only_for = Destination::Kind::file,
};

}  // namespace gray
