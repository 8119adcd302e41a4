// vmsplice: the pipe takes references to the pages, and only its reader copies them.
//
// The references outlive the call, and a reader that splices onward keeps them for as long as it
// likes. No amount of waiting makes a page safe to write again, so no byte is ever written twice:
// the output goes into fresh pages.
#include <algorithm>

#include "writers/buffered.hpp"
#include "writers/fresh_pages.hpp"

namespace gray {
namespace {

class VmspliceWriter final : public Writer {
 public:
  VmspliceWriter(Destination to, const WriterOptions& options)
      : to_(std::move(to)), batch_bytes_(buffer_size(options)) {
    require_splicing(to_);
  }

  std::span<char> acquire(std::size_t wanted) override {
    if (room().size() < wanted) finish();
    if (page_.size() - pending_ < wanted) page_ = pages_.next();
    return room();
  }
  void commit(std::size_t used) override { pending_ += used; }

  void finish() override {
    splice_all(to_, page_.first(pending_));
    page_ = page_.subspan(std::exchange(pending_, 0));
  }

 private:
  std::span<char> room() const {
    return page_.first(std::min(page_.size(), batch_bytes_)).subspan(pending_);
  }

  Destination to_;
  std::size_t batch_bytes_;
  FreshPages pages_;
  std::span<char> page_;     // the part of the current page that the pipe has not been given
  std::size_t pending_ = 0;  // of which so much is filled
};

}  // namespace

extern const WriterKind vmsplice_writer{
    .name = "vmsplice",
    .summary = "vmsplice(2) of fresh pages, safe behind any reader; pipes only",
    .open = open_as<VmspliceWriter>,
};

}  // namespace gray
