// Recognises the cells that number a table's rows, which must not be taken for states.
#pragma once

#include "verify/values.hpp"

namespace gray {

/// Whether `next` is `cell` with its first number one higher: "7" and "8", "rom[0]" and "rom[1]".
bool are_numbered_in_turn(std::string_view cell, std::string_view next);
/// Whether the cells go up by one. Two states often do, so two cells count only from 0 or 1.
bool counts_up(const Words& cells);
/// The same, but a row or two may be out of place.
bool nearly_counts_up(const Words& cells);

}  // namespace gray
