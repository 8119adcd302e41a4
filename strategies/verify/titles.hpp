// Text that introduces states: titles, a console's commands, labels and declarations.
#pragma once

#include "verify/sample.hpp"

namespace gray {

/// Whether the row is a command as a console or a notebook shows it: ">>> gray(3)".
bool is_command(std::string_view row);
/// A notebook's "Out[2]:" at the start of the row, if it has one.
std::string_view output_mark_of(std::string_view row);

/// What stands before the states in the first of the rows, if they begin in it: "Output: " before
/// "[0, 1]", or "int track[8] = " before "{".
std::string_view label_of(Rows rows, const Subject& subject);

/// Throws BadText unless a list can do without that part of the line. No checker will miss a state
/// that a list has lost, so it must not be a bad entry either.
void require_list_title(const Line& line, std::string_view title, const Subject& subject);

}  // namespace gray
