// How the tolerant reader cuts text up. A function named `_at` looks at the start of its text.
#pragma once

#include <string_view>
#include <vector>

namespace gray {

inline constexpr std::size_t longest_word = 1024;  // and longest title
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

using Words = std::vector<std::string_view>;

/// The length of the separator there, or 0. The text is not empty.
std::size_t separator_at(std::string_view text);

/// Whether a comment runs from there to the end of the line: "#" or "//", and NumPy's "dtype=".
/// A spreadsheet's error, "#N/A" or "#REF!", is an entry instead.
bool comment_at(std::string_view text);
/// The text up to its first line end, or its first comment outside quotes.
std::string_view row_at(std::string_view text);

std::string_view word_at(std::string_view text);
/// The first words, to no more than `most`.
Words words_in(std::string_view text, std::size_t most = longest_word);
/// From the start of the first word to the end of the last.
std::string_view trim(std::string_view text);

/// A word that means nothing: a rule across a table, or a console's prompt.
bool is_decoration(std::string_view word);
/// Whether a row holds only separators and decoration.
bool is_blank(std::string_view row);
/// Prose, as opposed to states, even mistyped ones: it begins so, or half of its words are.
bool is_prose(std::string_view text);

/// The text there, if it could be one number with thousands separators, such as "1,024".
std::string_view thousands_at(std::string_view text);

}  // namespace gray
