// How the tolerant reader cuts text up. Each function looks at the start of its text.
#pragma once

#include <string_view>
#include <vector>

namespace gray {

inline constexpr std::size_t longest_word = 1024;  // and longest title
inline constexpr int most_titles = 3;
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The length of the separator there, or 0. The text is not empty.
std::size_t separator_at(std::string_view text);

/// Whether a comment starts there. A spreadsheet's error, "#N/A" or "#REF!", is an entry instead.
bool is_comment(std::string_view text);
/// Whether a line holds only separators, and perhaps a comment.
bool is_blank(std::string_view line);

std::string_view word_at(std::string_view text);
std::vector<std::string_view> words_in(std::string_view text);

/// The title there, if it is one. It ends with its line, or at a list: "Output: [0,1,3,2]".
std::string_view title_at(std::string_view text);

/// The text there, if it could be one number with thousands separators, such as "1,024".
std::string_view thousands_at(std::string_view text);

}  // namespace gray
