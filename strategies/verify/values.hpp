// What one word is worth: a state, or with Format::flips the index of a bit.
#pragma once

#include <optional>

#include "gray/spelling.hpp"

namespace gray {

/// Whether it is a number that says its base: 0x1F, 0b0110, 4'b0110, 8'hFF.
bool is_literal(std::string_view word);

/// Takes what `emit` writes, a literal in any format, "3.0", "3u" and "0110_1001".
std::optional<State> value_of(std::string_view word, Spelling spelling);

/// For a word without a value: whether it is written as a value is, and is only of the wrong size.
bool is_out_of_range(std::string_view word, Spelling spelling);
/// For a word without a value: why, and what may help.
std::string complaint_about(std::string_view word, Spelling spelling);

}  // namespace gray
