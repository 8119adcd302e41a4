// fmt: format into a memory_buffer, and write it when it is full.
//
// That is what fmt::output_file does, but its flush ignores a short write, its destructor can
// throw, and it opens by path, which truncates a `>>` target behind /dev/stdout.
#include <fmt/compile.h>

#include "writers/buffered.hpp"

namespace gray {
namespace {

class FmtWriter final : public Forwarding {
 public:
  FmtWriter(Destination to, const WriterOptions& options)
      : Forwarding(to, options), to_(std::move(to)) {
    text_.reserve(buffer_size(options, best_write_bytes(to_, options)));
  }

  void append(std::span<const char> bytes) override {
    if (text_.size() + bytes.size() > text_.capacity()) finish();
    fmt::format_to(fmt::appender(text_), FMT_COMPILE("{}"),
                   fmt::string_view(bytes.data(), bytes.size()));
  }

  void finish() override {
    allocator().advance(text_.size());
    write_all(to_, {text_.data(), text_.size()});
    text_.clear();
  }

 private:
  Destination to_;
  fmt::memory_buffer text_;
};

}  // namespace

extern const WriterKind fmt_writer{
    .name = "fmt",
    .summary = "fmt::format_to into a memory_buffer",
    .open = open_as<FmtWriter>,
};

}  // namespace gray
