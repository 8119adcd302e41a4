#include "verify/head.hpp"

#include <algorithm>

#include "verify/bad_text.hpp"
#include "verify/bare_rows.hpp"
#include "verify/columns.hpp"
#include "verify/titles.hpp"
#include "verify/vocabulary.hpp"

namespace gray {
namespace {

constexpr std::size_t most_titles = 10;

class HeadReader {
 public:
  HeadReader(std::string_view text, bool ended, const Subject& subject)
      : text_(text), subject_(subject), sample_(sample_of(text, ended)) {}

  /// Passes over titles and labels. With `tables`, a header or a table's first row ends them.
  void pass_titles(bool tables) {
    while (!rows().empty() && pass_title(tables)) {
    }
  }

  bool is_at_a_walk() const { return is_like_a_walk(entries_in(rows()), subject_.spelling); }

  Head finish() {
    if (!header_ && rows().empty()) return head_;
    if (header_) {
      read_table(Table(header_, rows()));
    } else if (!read_counted_rows() && !read_table_under_comment()) {
      read_bare_rows();
    }
    if (head_.column && !rows().empty()) pass_to(rows().front().number, rows().front().text.data());
    return head_;
  }

 private:
  Rows rows() const { return sample_.rows; }

  void pass_to(std::uint64_t line, const char* place) {
    head_.bytes = place - text_.data();
    head_.last_line = line;
  }

  // Takes the first row, or the start of it.
  void pass(std::string_view part) {
    Line& row = sample_.rows.front();
    row.text.remove_prefix(part.size());
    pass_to(row.number, row.text.data());
    if (is_blank(row.text)) sample_.rows.erase(sample_.rows.begin());
  }

  void pass_as_title(std::string_view title) {
    const Line line = rows().front();
    if (subject_.is_list()) require_list_title(line, title, subject_);
    head_.titles.push_back({line.number, std::string(title)});
    pass(title);
  }

  // Says whether more may follow.
  bool pass_title(bool tables) {
    const Line line = rows().front();
    if (const std::string_view mark = output_mark_of(line.text); !mark.empty()) {
      pass(mark);
      return true;
    }
    if (const std::string_view label = label_of(rows(), subject_); !label.empty()) {
      // "Bits [2, 1, 0]" closes its list, and yet the rows below it hold states.
      const bool may_go_on = line.text.ends_with(']') && line.text.find('[') == label.size() &&
                             subject_.values_among(entries_in(rows().subspan(1))) > 1;
      pass_as_title(label);
      head_.titles.back().may_go_on = may_go_on;
      return !subject_.is_list() && !rows().empty() && rows().front().number != line.number;
    }
    if (tables && is_header_here()) {
      header_ = line;
      pass(line.text);
      return false;
    }
    const bool is_title = is_prose(line.text) || is_command(line.text);
    if (!is_title || line.text.size() >= longest_word || head_.titles.size() >= most_titles) {
      return false;
    }
    if (tables && is_like_the_next_row()) return false;
    if (line.text.starts_with("```")) {  // a code fence, with its language
      pass(line.text);
      return true;
    }
    pass_as_title(line.text);
    if (!subject_.is_list()) return true;
    check_lone_column(line, rows());
    // Below the name of a column, even a sentence is an entry.
    return words_in(line.text).size() > 1 || !names_a_state(line.text);
  }

  bool is_header_here() const {
    const Line& line = rows().front();
    const bool is_wanted = subject_.column && !is_number(*subject_.column) &&
                           trim(line.text) == trim(*subject_.column);
    return is_wanted || (!is_command(line.text) && is_header(line, rows().subspan(1), subject_));
  }

  // "north,000" is no title above "east,001".
  bool is_like_the_next_row() const {
    if (subject_.is_list() || rows().size() < 2 || is_command(rows().front().text)) return false;
    const Table table(std::nullopt, rows().first(2));
    return table.columns.size() > 1 && delimiter_of(rows()[1].text) == table.delimiter &&
           std::ranges::any_of(table.columns,
                               [this](auto& cells) { return subject_.values_among(cells) == 2; });
  }

  void read_table(const Table& table) {
    head_.column = choose_column(table, subject_);
    refuse_binary(table.columns[head_.column->place], table.line, subject_);
  }

  bool read_counted_rows() {
    const std::string_view row = rows().front().text;
    const std::size_t first = row.find_first_not_of(' ');
    const bool has_count =
        row.substr(first).starts_with("[1] ") && row.find('[', first + 1) == std::string_view::npos;
    head_.counted = has_count &&
                    (subject_.is_list() || missteps_in(entries_in(rows()), subject_.spelling) != 0);
    return head_.counted;
  }

  // NumPy writes its header as a comment, and "#,state" only looks like one. But a comment is what
  // users are told to turn a title into, so it counts only if it fits, and a list's is never
  // refused.
  bool read_table_under_comment() {
    const auto comment =
        std::ranges::find(sample_.comments, rows().front().number - 1, &Line::number);
    if (comment == sample_.comments.end() || !is_header(*comment, rows(), subject_)) return false;
    const Table table(*comment, rows());
    const bool has_index = table.names.front().empty() || names_an_index(table.names.front());
    const bool fits = subject_.is_list() ? has_index : is_table(rows(), sample_.whole, subject_);
    if (!fits && !subject_.column) return false;
    try {
      const Column column = choose_column(table, subject_);
      column.word_in(rows().front(), subject_.spelling);
    } catch (const BadText&) {
      if (subject_.is_list() && !subject_.column) return false;
      throw;
    }
    read_table(table);
    return true;
  }

  void read_bare_rows() {
    if (subject_.column || is_table(rows(), sample_.whole, subject_)) {
      read_table(Table(std::nullopt, rows()));
      return;
    }
    if (!head_.titles.empty() && !subject_.is_list() && !is_at_a_walk()) {
      refuse_lone_index({head_.titles.back().line, head_.titles.back().text}, rows());
    }
    require_states_alone(rows(), sample_.whole, subject_);
    head_.one_a_line = rows().size() > 1 && entries_in(rows()).size() == rows().size();
  }

  std::string_view text_;
  const Subject& subject_;
  Sample sample_;  // its rows are those not yet passed
  std::optional<Line> header_;
  Head head_;
};

}  // namespace

Head read_head(std::string_view text, bool ended, const Subject& subject) {
  // What reads as a walk is one, however much its title looks like a header.
  if (!subject.is_list() && !subject.column) {
    HeadReader plain(text, ended, subject);
    plain.pass_titles(false);
    if (plain.is_at_a_walk()) return plain.finish();
  }
  HeadReader reader(text, ended, subject);
  reader.pass_titles(true);
  return reader.finish();
}

}  // namespace gray
