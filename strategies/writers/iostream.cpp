// iostream: `out << line`, left to the stream's own buffer.
#include "writers/iostream.hpp"

namespace gray {
namespace {

class IostreamWriter final : public StreamWriter {
 public:
  using StreamWriter::StreamWriter;

  void append(std::span<const char> bytes) override {
    allocator().advance(bytes.size());
    check(stream() << std::string_view(bytes.data(), bytes.size()));
  }
};

}  // namespace

extern const WriterKind iostream_writer{
    .name = "iostream",
    .summary = "std::ostream, with '\\n'",
    .open = open_as<IostreamWriter>,
};

}  // namespace gray
