// iostream_endl: the usual mistake. std::endl flushes, so every line costs a system call.
#include "writers/iostream.hpp"

namespace gray {
namespace {

class EndlWriter final : public StreamWriter {
 public:
  using StreamWriter::StreamWriter;

  void append(std::span<const char> bytes) override {
    allocator().advance(bytes.size());
    std::string_view text(bytes.data(), bytes.size());
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
      check(stream() << text.substr(0, end) << std::endl);
      text.remove_prefix(end + 1);
    }
    if (!text.empty()) check(stream() << text);
  }
};

}  // namespace

extern const WriterKind iostream_endl_writer{
    .name = "iostream_endl",
    .summary = "std::ostream, with std::endl: the usual mistake",
    .open = open_as<EndlWriter>,
    .call_per_line = true,
};

}  // namespace gray
