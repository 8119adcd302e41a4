#include "verify/list_head.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "gray/spelling.hpp"
#include "verify/bad_text.hpp"
#include "verify/vocabulary.hpp"
#include "verify/words.hpp"

namespace gray {
namespace {

constexpr std::size_t most_rows = 100;  // enough to know an index by

struct Sample {
  std::vector<Line> rows;  // the lines that are more than separators and comments
  std::vector<Line> comments;
};

Sample sample_of(std::string_view text) {
  Sample sample;
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  for (std::uint64_t number = 1; !text.empty() && sample.rows.size() < most_rows; ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    if (!is_blank(line)) {
      sample.rows.push_back({number, line});
    } else if (const std::size_t mark = line.find('#'); mark != std::string_view::npos) {
      sample.comments.push_back({number, line.substr(mark + 1)});
    }
    text.remove_prefix(line.size());
    if (!text.empty()) text.remove_prefix(separator_at(text));
  }
  return sample;
}

// NumPy writes its header as a comment, and "#,state" only looks like one. But a comment is what
// users are told to turn a title into, so it counts only if it has an index, and is never refused.
std::optional<Column> column_under_comment(const Line& comment, std::span<const Line> rows) {
  const std::vector<std::string_view> words = words_in(comment.text);
  const bool has_index =
      comment.text.find_first_of(",;\t") == 0 || (!words.empty() && names_an_index(words.front()));
  try {
    auto column = has_index ? column_under(comment, rows) : std::nullopt;
    if (column) column->cell_in(rows.front());
    return column;
  } catch (const BadText&) {
    return std::nullopt;
  }
}

// "blocked = [4, 5]"
bool labels_a_list(const Line& line, std::string_view title) {
  return !title.empty() && line.text.substr(title.size()).starts_with('[');
}

void require_title(const Line& line, std::string_view title,
                   const std::function<bool(std::string_view)>& is_state) {
  const std::vector<std::string_view> words = words_in(title);
  if (const auto state = std::ranges::find_if(words, is_state); state != words.end()) {
    throw BadText(line.number,
                  fmt::format("{} may be a title or may list the state {}; start a title with #",
                              quote(title), *state));
  }
  const bool is_label = words.back().ends_with(':') || title.find('=') != std::string_view::npos;
  const bool is_sentence = words.size() > 1 && std::ranges::any_of(words, is_plain_word);
  if (!labels_a_list(line, title) && !is_label && !is_sentence && !is_heading(words.front())) {
    throw BadText(line.number, fmt::format("{} is not a state; if it is a title, start it with #",
                                           quote(title)));
  }
}

}  // namespace

ListHead read_list_head(std::string_view text,
                        const std::function<bool(std::string_view)>& is_state) {
  const Sample sample = sample_of(text);
  std::span<const Line> rows = sample.rows;
  ListHead head;
  const auto pass_over = [&](const Line& line, std::string_view part) {
    head.bytes = part.data() + part.size() - text.data();
    head.last_line = line.number;
  };

  for (int titles = 0; !rows.empty(); ++titles) {
    const Line& line = rows.front();
    const std::string_view title = title_at(line.text);
    if (title.empty() && std::ranges::any_of(words_in(line.text), is_state)) break;
    if (!labels_a_list(line, title)) head.column = column_under(line, rows.subspan(1));
    if (head.column) {
      pass_over(line, line.text);
      return head;
    }
    if (title.empty() || titles == most_titles) break;
    rows = rows.subspan(1);
    pass_over(line, title);
    if (title.starts_with("```")) continue;  // a code fence, with its language
    require_title(line, title, is_state);
    check_lone_column(line, rows);
    if (!head.title) head.title = title;
    if (labels_a_list(line, title)) return head;
    // Below the name of a column, even a sentence is an entry.
    if (words_in(title).size() == 1 && names_a_state(title)) break;
  }

  if (rows.empty()) return head;
  const auto comment = std::ranges::find(sample.comments, rows.front().number - 1, &Line::number);
  if (comment != sample.comments.end()) head.column = column_under_comment(*comment, rows);
  if (head.column) {
    pass_over(*comment, comment->text);
  } else {
    refuse_index(rows);
  }
  return head;
}

}  // namespace gray
