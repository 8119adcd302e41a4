// Turns any walk, a batch of states at a time, into any format.
#pragma once

#include <optional>
#include <span>

#include "gray/encoder.hpp"
#include "gray/writer.hpp"

namespace gray {

class Printer {
 public:
  /// `encoder` must take states. If it is null, or for another format, the fastest is used.
  explicit Printer(Spelling spelling, const Encoder* encoder = nullptr);

  /// Says which state came before the next one. Without one, `flips` has no line for it.
  void follow(std::optional<State> previous) { previous_ = previous; }

  /// Writes the lines at `out`, touching nothing past them, and returns their end.
  char* print(std::span<const State> states, char* out);
  void print(std::span<const State> states, Writer& writer);

 private:
  Spelling spelling_;
  StateEncoder encode_;
  std::optional<State> previous_;
};

}  // namespace gray
