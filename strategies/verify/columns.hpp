// Which column of a table holds the states.
#pragma once

#include "verify/table.hpp"

namespace gray {

/// The one that the user chose, or else the only one that can. Throws BadText, with the columns
/// listed, where that would take a guess.
Column choose_column(const Table& table, const Subject& subject);

/// Whether most of the cells are single letters of a state.
bool holds_bits(const Words& cells);

}  // namespace gray
