// The format flips: for each state, the index of the bit in which it differs from the one before.
#pragma once

#include "gray/encoder.hpp"

namespace gray {

/// For any walk. Touches nothing past the last line, and returns its end.
char* encode_flips(State previous, std::span<const State> states, char* out);

/// For the reflected walk, from a template. Rank 0 has no line.
extern const Encoder fused_flips;

}  // namespace gray
