// write: one cache-resident buffer and write(2). It serves every destination.
#include "writers/buffered.hpp"

namespace gray {
namespace {

class WriteWriter final : public Buffered<> {
 public:
  WriteWriter(Destination to, const WriterOptions& options)
      : Buffered(buffer_size(options)), to_(std::move(to)) {}

 private:
  void drain(std::span<const char> bytes) override { write_all(to_, bytes); }

  Destination to_;
};

}  // namespace

extern const WriterKind write_writer{
    .name = "write",
    .summary = "one buffer and write(2)",
    .open = open_as<WriteWriter>,
};

}  // namespace gray
