// What the `write` and `emit` rows share: the text of a walk, through a writer, into an outlet.
#pragma once

#include "suite/outlet.hpp"

namespace gray::suite {

struct OutputJob {
  int n;
  Outlet outlet;
  /// Opens the writer, or throws Unavailable.
  std::function<OpenWriter(const Destination&, WriterOptions)> open;
  /// Writes the closed walk on up to that many threads, and finishes the writer.
  std::function<void(Writer&, int threads)> feed;
  bool may_use_threads = true;
  std::string label{};  ///< The writer, its threads and the sink's habits are added.
};

Row output_row(std::string name, const OutputJob& job);

}  // namespace gray::suite
