// An exception may not leave an OpenMP region. This carries the first one out.
#pragma once

#include <atomic>
#include <exception>

namespace gray {

class FirstFailure {
 public:
  /// Runs the work, unless some thread has already failed.
  template <class Work>
  void guard(Work work) noexcept {
    if (failed_) return;
    try {
      work();
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  bool failed() const { return failed_; }

  /// Call once the threads have joined.
  void rethrow() const {
    if (failed_) std::rethrow_exception(failure_);
  }

 private:
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace gray
