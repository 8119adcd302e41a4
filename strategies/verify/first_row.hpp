// Tells a table's first row from the titles, settings and header above it.
#pragma once

#include "verify/record.hpp"

namespace gray {

/// The place of the first row among the records, or their number if none is a row.
std::size_t first_row_in(Records records, const Subject& subject);

/// What usual_names() gives if the user chose one of the names. No count is higher.
inline constexpr std::size_t chosen = none;
/// Counts the names that are usual in a header.
std::size_t usual_names(const Words& names, const Subject& subject);

/// Whether some name is a number or a state, which a header would not have.
bool has_entry(const Record& header, const Subject& subject);

/// pandas leaves its index unnamed, and may number the other columns: ",0".
bool is_by_pandas(const Record& header, const Record& row, const Subject& subject);

}  // namespace gray
