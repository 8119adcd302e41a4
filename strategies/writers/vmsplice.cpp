// vmsplice: gives the pipe references to our pages, so that only the reader copies the bytes.
//
// The references outlive the call, and a reader that splices them onward can keep them for as long
// as it likes. It is therefore never safe to write to such a page again, and all output goes into
// fresh pages.
//
// The kernel takes about as long to zero a fresh huge page as a reader takes to empty the pipe. To
// keep the reader busy, this writer makes text a few megabytes ahead (the backlog), and refills the
// pipe between steps without blocking. While the reader keeps up, a helper thread zeroes every
// second page. If the helper zeroed them all, it would compete with the reader for a core.
//
// Behind a slower reader, nothing is gained by hurrying. The helper is then stopped, and the writer
// sleeps on a timer between refills.
#include <fcntl.h>
#include <poll.h>

#include <sys/uio.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <thread>

#include "gray/threads.hpp"
#include "writers/buffered.hpp"
#include "writers/page_renewer.hpp"

namespace gray {
namespace {

class VmspliceWriter final : public Copying<VmspliceWriter> {
 public:
  VmspliceWriter(Destination to, const WriterOptions& options)
      : to_(std::move(to)), batch_bytes_(buffer_size(options, 512 * kib)) {
    require_splicing(to_);
  }

  std::span<char> acquire(std::size_t wanted) override {
    if (batch_.size() - used_ < wanted) next_batch(wanted);
    return batch_.subspan(used_);
  }
  void commit(std::size_t used) override { used_ += used; }

  void finish() override {
    close_batch();
    if (reader_is_slow()) {
      for (top_up(); !backlog_.empty(); top_up()) wait_for_room();
    }
    // The output may have been too short to show the reader's pace, so this blocks and never spins.
    for (; !backlog_.empty(); backlog_.pop_front()) splice_all(to_, backlog_.front());
  }
  int helper_threads() const override { return renewer_.has_worked() ? 1 : 0; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t slots = 4;
  // After a shorter sleep, waking late would leave the reader idle. A longer one would starve a
  // reader that comes in bursts.
  static constexpr std::chrono::microseconds shortest_sleep{250};
  static constexpr std::chrono::microseconds longest_sleep{2000};

  // Batches of one page are joined in the backlog. Each call of vmsplice has to wait for the pipe's
  // lock, which the reader holds while it copies, so fewer calls are faster.
  void close_batch() {
    const bool continues_page = page_.size() != huge_page_bytes && !backlog_.empty();
    if (used_ != 0 && continues_page) {
      backlog_.back() = {backlog_.back().data(), backlog_.back().size() + used_};
    } else if (used_ != 0) {
      backlog_.push_back(batch_.first(used_));
    }
    page_ = page_.subspan(std::exchange(used_, 0));
    batch_ = {};
  }

  [[gnu::noinline]] void next_batch(std::size_t wanted) {
    close_batch();
    top_up();
    if (page_.size() < wanted) {
      page_ = fresh_page();
      top_up();
    }
    batch_ = page_.first(std::min(page_.size(), batch_bytes_));
  }

  char* slot(std::size_t turn) const { return &ring_.as()[turn % slots * huge_page_bytes]; }

  bool backlog_holds(const char* page) const {
    return std::any_of(backlog_.begin(), backlog_.end(), [page](std::span<const char> bytes) {
      return page <= bytes.data() && bytes.data() < page + huge_page_bytes;
    });
  }

  // Returns the next page of the ring, renewed. The helper may have done that already. Otherwise
  // this waits until the page's old text has gone into the pipe, and renews it here.
  std::span<char> fresh_page() {
    char* const page = slot(turn_++);
    adapt_sleep(backlog_holds(page));
    for (const auto until = Clock::now() + 4 * patience_;
         renewer_.busy() && Clock::now() < until;) {
      top_up();
    }
    if (!renewer_.take_back()) {
      for (; backlog_holds(page); top_up()) wait_for_room();
      // A backlog of more than a page means that the reader is the slower one.
      const bool reader_keeps_up = !backlog_holds(slot(turn_)) && !backlog_holds(slot(turn_ + 1));
      if (has_second_cpu_ && reader_keeps_up && turn_ > 1) renewer_.ask(slot(turn_));
      PageRenewer::renew(page);
    }
    return {page, huge_page_bytes};
  }

  // While the backlog is full, a page is begun whenever the reader has taken one, so the time
  // between two pages is the reader's. A sleep lasts as long as it takes for a third of the pipe.
  void adapt_sleep(bool backlog_is_full) {
    const Clock::time_point now = Clock::now();
    const Clock::duration page_time = now - std::exchange(page_begun_, now);
    sleep_ = {};
    if (!backlog_is_full) return;
    const auto pipe_bytes = static_cast<double>(fcntl(to_.fd, F_GETPIPE_SZ));
    const auto third = duration_cast<Clock::duration>(page_time * pipe_bytes / huge_page_bytes / 3);
    if (third < shortest_sleep) return;
    sleep_ = std::min<Clock::duration>(third, longest_sleep);
    renewer_.stop();
  }

  bool reader_is_slow() const { return sleep_ != Clock::duration::zero(); }

  // Gives the pipe as much of the backlog as it takes without waiting.
  void top_up() {
    for (; !backlog_.empty(); backlog_.pop_front()) {
      std::span<char>& bytes = backlog_.front();
      const iovec piece{bytes.data(), bytes.size()};
      const ssize_t result = vmsplice(to_.fd, &piece, 1, SPLICE_F_NONBLOCK);
      if (result < 0 && errno == EAGAIN) return;
      bytes = bytes.subspan(bytes_written(to_, result));
      if (!bytes.empty()) return;
    }
  }

  // Waits until the pipe has room. A fast reader makes room in less time than a sleeping core takes
  // to wake, so this spins briefly first. A slow reader would have to wake a polling writer after
  // every read, which costs both of them time, so then this first sleeps through many reads.
  void wait_for_room() const {
    if (reader_is_slow()) std::this_thread::sleep_for(sleep_);
    Clock::time_point patience_ends = Clock::now();
    if (!reader_is_slow()) patience_ends += patience_;
    pollfd room{to_.fd, POLLOUT, 0};
    while (poll(&room, 1, Clock::now() < patience_ends ? 0 : -1) == 0) {
    }
  }

  Destination to_;
  std::size_t batch_bytes_;
  bool has_second_cpu_ = available_threads() > 1;
  std::chrono::microseconds patience_{has_second_cpu_ ? 50 : 0};
  Pages ring_{slots * huge_page_bytes};
  PageRenewer renewer_;  // after the ring, so that it stops first
  std::size_t turn_ = 0;
  Clock::time_point page_begun_;
  Clock::duration sleep_{};              // between two refills; 0 unless the reader is slow
  std::deque<std::span<char>> backlog_;  // filled, and not yet in the pipe
  std::span<char> page_;                 // the rest of the current page
  std::span<char> batch_;                // the start of page_, which the caller is filling
  std::size_t used_ = 0;
};

}  // namespace

extern const WriterKind vmsplice_writer{
    .name = "vmsplice",
    .summary = "vmsplice(2) of fresh pages: no copy, and safe behind any reader; pipes only",
    .open = open_as<VmspliceWriter>,
    .has_helpers = true,
    .only_for = Destination::Kind::pipe,
};

}  // namespace gray
