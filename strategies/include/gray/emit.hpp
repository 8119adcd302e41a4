// The whole pipeline: strategy, encoder, writer, on one thread or several.
#pragma once

#include <atomic>

#include "gray/encoder.hpp"
#include "gray/strategy.hpp"
#include "gray/writer.hpp"

namespace gray {

inline constexpr int max_threads = 256;

struct Emission {
  Spelling spelling;
  Ranks ranks;  ///< Up to 2^n + 1: the closing line has rank 2^n.
  State start = 0;
  /// If null: none where the encoder works from ranks, else `simd`.
  const Strategy* strategy = nullptr;
  /// If null, or for another format: `fused`, or the best that takes states if there is a strategy.
  const Encoder* encoder = nullptr;
  int threads = 1;

  std::uint64_t bytes() const { return text_size(spelling, start, ranks); }
};

/// Every line of the closed walk.
constexpr Ranks closed_walk(int n) { return {0, state_count(n) + 1}; }

/// Fills in the default strategy and encoder. Throws an Error if the request cannot be met.
Emission resolve(Emission job);

/// The thread count that is fastest for this writer and destination.
int best_threads(const Emission& emission, const WriterKind& writer, const Destination& to);

/// Writes the lines and finishes the writer. `lines_done`, if given, counts up as it goes.
void emit(const Emission& emission, Writer& writer, std::atomic<Rank>* lines_done = nullptr);

}  // namespace gray
