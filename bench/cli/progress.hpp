// A line on a terminal that shows how far a long output has come, its rate and the time left.
#pragma once

#include <atomic>
#include <future>

#include "gray/file.hpp"
#include "gray/state.hpp"

namespace gray::cli {

class Progress {
 public:
  /// Shows nothing unless stderr is a terminal and the output goes elsewhere.
  Progress(const Destination& to, Rank lines, std::uint64_t bytes);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();  ///< Clears the line.

  /// The lines done so far, for the producer to count up. Null when nothing is shown.
  std::atomic<Rank>* counter() { return painter_.valid() ? &done_ : nullptr; }

 private:
  void paint(Rank lines, std::uint64_t bytes);

  std::atomic<Rank> done_ = 0;
  std::promise<void> stop_;
  std::future<void> stopped_ = stop_.get_future();
  std::future<void> painter_;  // last, so that it is joined first
};

}  // namespace gray::cli
