// An encoder turns states, or ranks, into lines of text.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "gray/spelling.hpp"

namespace gray {

// Both kinds write one line a state at `out`, touch no byte past the last line, and return its
// end. They may be called from several threads at once.
using StateEncoder = std::function<char*(std::span<const State> states, char* out)>;
/// Ranks wrap round at 2^n, as the cycle does.
using RankEncoder = std::function<char*(Ranks ranks, char* out)>;

/// A RankEncoder is at its fastest on ranks that start and end on multiples of this.
inline constexpr Rank run_lines = 256;

/// Sets one of `from_states` and `from_ranks`.
struct Encoder {
  std::string_view name;
  std::string_view summary;
  StateEncoder (*from_states)(Spelling spelling) = nullptr;
  RankEncoder (*from_ranks)(Spelling spelling, State start) = nullptr;
  bool uses_simd = false;
  Format format = Format::ox;  ///< What it writes. An encoder for ox writes bits as well.

  constexpr bool writes(Spelling spelling) const {
    return format == (spelling.has_letters() ? Format::ox : spelling.format);
  }
};

/// The contestants for letters, and those for the format dec.
std::span<const Encoder> encoders();
std::span<const Encoder> decimal_encoders();

/// The encoder of that name for the spelling or, failing that, for letters. Throws an Error that
/// lists the names if there is neither.
const Encoder& find_encoder(std::string_view name, Spelling spelling);

}  // namespace gray
