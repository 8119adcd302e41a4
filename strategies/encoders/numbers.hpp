// The formats that are numbers, not letters. Each has one implementation, and no contest.
// All touch nothing past the last line, and return its end.
#pragma once

#include <span>

#include "gray/state.hpp"

namespace gray {

char* encode_dec(std::span<const State> states, char* out);
char* encode_u32(std::span<const State> states, char* out);
/// For each state, the index of the bit in which it differs from the one before.
char* encode_flips(State previous, std::span<const State> states, char* out);

}  // namespace gray
