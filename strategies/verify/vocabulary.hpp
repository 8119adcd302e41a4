// What the words above and among the states mean. Letter case never matters.
#pragma once

#include <string_view>

namespace gray {

/// Of a column: "index", "No.", "row_id".
bool names_an_index(std::string_view name);
/// Of a column: "state", "forbidden_state".
bool names_a_state(std::string_view name);
/// Of a row: "Total", "Grand total", "sum".
bool names_a_total(std::string_view name);
/// Whether a word that stands alone is known as a heading: "states", "Blocked", "value".
bool is_heading(std::string_view word);
/// Of a line: "Forbidden states", "Keep away from:".
bool introduces_a_list(std::string_view line);

/// What programs write where they have no value: "NaN", "null", "n/a".
bool is_missing_value(std::string_view word);
/// A word of a sentence, which no program or slip of the hand would give for a state.
bool is_plain_word(std::string_view word);
bool is_number(std::string_view word);

}  // namespace gray
