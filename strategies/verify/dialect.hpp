// Finds a table's delimiter.
#pragma once

#include "verify/record.hpp"

namespace gray {

/// The dialect that best gives the states a column of their own. `ended` is as for split_rows().
Dialect dialect_of(Line text, bool ended, const Subject& subject);

}  // namespace gray
