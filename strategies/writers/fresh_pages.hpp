// An endless supply of huge pages that nothing else refers to.
//
// The addresses are reused, but never the pages: the old ones are unmapped, and live on for as long
// as a pipe holds them. Zeroing a new page costs more than filling it, so where there is a second
// CPU, a thread does that ahead.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "gray/memory.hpp"

namespace gray {

class FreshPages {
 public:
  FreshPages() = default;
  FreshPages(const FreshPages&) = delete;
  FreshPages& operator=(const FreshPages&) = delete;
  ~FreshPages();

  /// The next huge page. The one before must not be used again.
  std::span<char> next();

 private:
  static constexpr std::uint64_t slots = 4;

  std::span<char> slot(std::uint64_t turn) const {
    return ring_.as().subspan(turn % slots * huge_page_bytes, huge_page_bytes);
  }
  bool renew(std::uint64_t turn) const;
  void prepare_ahead();

  Pages ring_{slots * huge_page_bytes};
  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t taken_ = 0;
  std::uint64_t prepared_ = 1;  // the first page is fresh as it is
  bool stopped_ = false;
  std::thread preparer_;
};

}  // namespace gray
