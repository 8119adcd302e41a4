#include "writers/fresh_pages.hpp"

#include <sys/mman.h>

#include "gray/error.hpp"
#include "gray/threads.hpp"

namespace gray {

FreshPages::~FreshPages() {
  if (!preparer_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  changed_.notify_all();
  preparer_.join();
}

bool FreshPages::renew(std::uint64_t turn) const {
  const std::span<char> page = slot(turn);
  if (madvise(page.data(), page.size(), MADV_DONTNEED) != 0) return false;
  madvise(page.data(), page.size(), MADV_POPULATE_WRITE);
  return true;
}

void FreshPages::prepare_ahead() {
  std::unique_lock lock(mutex_);
  for (;;) {
    // The page on loan is turn taken_ - 1, and its slot is the one to stay out of.
    changed_.wait(lock, [this] { return stopped_ || prepared_ + 1 < taken_ + slots; });
    if (stopped_) return;
    const std::uint64_t turn = prepared_;
    lock.unlock();
    const bool renewed = renew(turn);
    lock.lock();
    renewed ? void(++prepared_) : void(stopped_ = true);
    changed_.notify_all();
  }
}

std::span<char> FreshPages::next() {
  std::unique_lock lock(mutex_);
  const std::uint64_t turn = taken_++;
  if (turn == 1 && available_threads() > 1)
    preparer_ = std::thread(&FreshPages::prepare_ahead, this);
  if (preparer_.joinable()) {
    changed_.notify_all();
    changed_.wait(lock, [&] { return stopped_ || prepared_ > turn; });
  } else if (turn != 0 && renew(turn)) {
    ++prepared_;
  }
  if (prepared_ <= turn)
    throw Error("the kernel would not replace pages that a pipe may still hold");
  return slot(turn);
}

}  // namespace gray
