// vmsplice_reuse: vmsplice from a ring twice the size of the pipe. By the time a page is written
// again it has left the pipe, and a reader that read(2)s, as the suite's does, is done with it.
// One that splices onward or enlarges the pipe is not, and gets wrong bytes.
#include "suite/families/write/vmsplice_reuse.hpp"

#include "gray/memory.hpp"

namespace gray::suite {
namespace {

class ReuseWriter final : public Copying<ReuseWriter> {
 public:
  explicit ReuseWriter(Destination to) : to_(std::move(to)) { require_splicing(to_); }

  std::span<char> acquire(std::size_t wanted) override {
    if (batch_bytes - used_ < wanted) finish();
    return batch().subspan(used_);
  }
  void commit(std::size_t used) override { used_ += used; }
  [[gnu::noinline]] void finish() override {
    splice_all(to_, batch().first(std::exchange(used_, 0)));
    ++batch_index_;
  }

 private:
  static constexpr std::size_t batch_bytes = 256 * kib;
  static constexpr std::size_t batches = 8;

  std::span<char> batch() const {
    return ring_.as().subspan(batch_index_ % batches * batch_bytes, batch_bytes);
  }

  Destination to_;
  Pages ring_{batches * batch_bytes};
  std::size_t batch_index_ = 0;
  std::size_t used_ = 0;
};

std::unique_ptr<Writer> open_reuse(const Destination& to, const WriterOptions& /*options*/) {
  return std::make_unique<ReuseWriter>(to);
}

}  // namespace

const WriterKind vmsplice_reuse_writer{
    .name = "vmsplice_reuse",
    .summary = "vmsplice(2) that reuses its pages, and so corrupts data behind readers like pv",
    .open = open_reuse,
};

}  // namespace gray::suite
