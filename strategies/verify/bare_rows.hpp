// Rows without a header: they are a table, or states alone, or else it cannot be told.
#pragma once

#include "verify/sample.hpp"

namespace gray {

/// Whether each row holds one state among other things. `whole` says that no more rows follow.
bool is_table(Rows rows, bool whole, const Subject& subject);

/// For rows that are about to be read as states alone: throws BadText if they may be meant
/// otherwise.
void require_states_alone(Rows rows, bool whole, const Subject& subject);

/// Throws BadText if what is about to be read as decimal numbers seems to be binary.
void refuse_binary(const Words& entries, std::uint64_t line, const Subject& subject);

/// Below a walk's title: throws BadText if it names an index, and nothing but that index follows.
void refuse_lone_index(const Line& title, Rows rows);

/// Below a list's header of one name: refuses a column that is an index, and rows that hold more.
void check_lone_column(const Line& header, Rows rows);

}  // namespace gray
