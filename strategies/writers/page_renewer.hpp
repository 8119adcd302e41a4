// Swaps the huge page behind an address for a fresh one, on this thread or ahead on a second.
//
// Addresses are used again, but never pages: the old one is unmapped, and lives on for as long as
// anything, such as a pipe, refers to it.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "gray/threads.hpp"

namespace gray {

class PageRenewer {
 public:
  PageRenewer() = default;
  PageRenewer(const PageRenewer&) = delete;
  PageRenewer& operator=(const PageRenewer&) = delete;
  ~PageRenewer();

  /// Renews a page, or throws.
  static void renew(char* page);

  /// Asks the second thread to renew a page. Call take_back() before using it or asking again.
  void ask(char* page);
  /// Whether the second thread is at work just now.
  bool busy();
  /// Returns whether the page asked for is fresh. If the thread has not begun on it, it never will.
  bool take_back();
  /// Whether the second thread has ever begun on a page.
  bool has_worked() const { return has_worked_; }

 private:
  enum class Stage { idle, asked, working, done, stopped };

  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  Stage stage_ = Stage::idle;
  char* page_ = nullptr;
  std::atomic<bool> has_worked_ = false;
  Team team_;
  std::thread thread_;
};

}  // namespace gray
