// The start of the input is read twice, as a table and as free text, and one reading is chosen.
#include "verify/head.hpp"

#include "verify/numbering.hpp"
#include "verify/vocabulary.hpp"

namespace gray {
namespace {

// Whether delimiters make this a table, even if its cells would also read as a list of states.
bool is_delimited(const Table& table, const Subject& subject) {
  const std::vector<Record>& rows = table.rows;
  if (table.dialect.padded || rows.empty()) return false;
  // With a header it is one, unless the rows look like a list that was wrapped: states alone, as
  // many in each line. The "header" may then be a title with commas in it.
  const auto is_wrapped = [&](const Record& row) {
    const bool is_remainder = &row == &rows.back() && row.width() == row.cells.size();
    const bool is_even = row.width() == rows[0].width() || is_remainder;
    return row.width() > 1 ? is_even && subject.data_among(row.cells) >= row.width() : is_remainder;
  };
  if (table.has_header()) return !all_of(rows, is_wrapped);

  // Without a header, it takes rows of one width, and a column that cannot hold states.
  const auto is_full = [&](const Record& row) { return row.cells.size() == table.width; };
  if (rows.size() < 2 || !is_most(count_if(rows, is_full), rows.size())) return false;
  for (std::size_t at = 0; at < table.width; ++at) {
    const auto has_note = [&](const Record& row) {
      const bool is_label = at == 0 && &row == &rows[0] && open_bracket_in(row.text) != none;
      const bool has_text = !row.cell(at).empty() && !subject.is_data(word_at(row.cell(at)));
      return at < row.width() && has_text && !is_label;
    };
    const auto has_data = [&](const Record& row) { return subject.is_data(row.cell(at)); };
    const bool is_index =
        subject.spelling.has_letters() && rows.size() > 2 && counts_up(table.column(at));
    if (is_index || count_if(rows, has_note) > count_if(rows, has_data)) return table.width > 1;
  }
  return false;
}

// Whether each row holds one state among other things.
bool is_table(const Table& table, const FreeText& text, const Subject& subject) {
  const Words& entries = text.entries;
  if (!subject.is_list() && is_delimited(table, subject)) return true;
  if (!subject.is_list() && subject.is_like_a_walk(entries)) return false;
  if (table.has_header()) return true;
  if (none_of(table.rows, [](const Record& row) { return row.filled() > 1; })) return false;
  const bool mostly_states = is_most(subject.values_among(entries), entries.size());
  const bool indexed = table.rows.size() > 1 && counts_up(table.column(0));
  if (subject.is_list()) {
    // A header in a comment, as NumPy writes it, counts if it names an index: "# n,state".
    const bool names_index = table.name(0).empty() || any_of(table.names, names_an_index);
    if (!table.names.empty() && names_index && Column::is_clear(table, subject)) return true;
    return subject.spelling.has_letters() && !mostly_states && (indexed || holds_bits(entries));
  }
  // If all cells could be states, a table has a row for each state, and more cells than that.
  const Rank length = std::min<Rank>(*subject.length, sampled_rows / 2);
  const bool is_long = table.rows.size() + 1 >= length || (indexed && table.rows.size() > 2);
  return table.rows.size() > 1 && (!mostly_states || (is_long && entries.size() > length + 1));
}

// Throws if a list of states, such as the forbidden ones, may hold other numbers too. A misread
// walk fails its check, but a list has no check that could notice the extra entries.
void require_plain_list(const FreeText& text, const Subject& subject) {
  const Line& title = text.last_title;
  const bool runs_on =
      title.text.ends_with(',') && holds(trim(title.text), ",:=") && title.text != "sep=,";
  if (runs_on || is_mistyped(trim(title.text.substr(title.text.find_last_of(":=") + 1)))) {
    refuse(title, "may begin the list with an entry that is no state; start a title with #");
  }
  if (names_an_index(title.text) && counts_up(text.entries)) {
    refuse(title, "is an index, and the only column; if it holds states, name it 'state'");
  }
  std::vector<Line> wide;  // the rows with several entries, and the first and last of those
  Words firsts;
  Words lasts;
  for (const Line& row : text.rows) {
    const Words words = words_in(row.text);
    if (words.size() < 2) continue;
    wide.push_back(row);
    firsts.push_back(words.front());
    lasts.push_back(words.size() < words_in(wide[0].text).size() ? "" : words.back());
  }
  if (subject.spelling.n > 1 && !wide.empty() && text.entries.size() > 2 &&
      all_of(text.entries, is_bit)) {
    refuse(wide[0], "may hold states or the bits of one; for bits, give --format bits");
  }
  if (wide.size() < 2) return;
  if (wide.size() == text.rows.size() && !holds(title.text, " ") && names_a_state(title.text)) {
    refuse(wide[0], "has several entries, and the header names one column; name each");
  }
  if (counts_up(firsts) || counts_up(lasts)) {
    refuse(wide[0],
           "may hold states alone, or an index too; add a header, or give --forbid-column");
  }
}

// For entries that make no flawless walk. Throws if they seem to have a layout that is not read,
// since a good walk must not be called invalid.
void refuse_other_layouts(const FreeText& text, const Subject& subject) {
  const Line& row = text.rows.front();
  const Words& entries = text.entries;
  const bool names_index = any_of(words_in(text.last_title.text), names_an_index);
  if (names_index && entries.size() > 3 && counts_up(entries)) {
    refuse(text.last_title, "has only an index below it; if it is a title, start it with #");
  }
  const Words first = words_in(row.text, entries.size());
  const Words below(entries.begin() + std::ssize(first), entries.end());
  Words downwards;    // the entries column by column
  Words unaddressed;  // all but the first of each row
  for (std::size_t column = 0; column < first.size(); ++column) {
    for (auto at = column; at < entries.size(); at += first.size())
      downwards.push_back(entries[at]);
  }
  for (std::size_t at = 0; at < entries.size(); ++at) {
    if (at % first.size() != 0) unaddressed.push_back(entries[at]);
  }
  const auto is_walk = [&](const Words& some) {
    return some.size() >= std::min<Rank>(*subject.length, 64) && subject.missteps_in(some) == 0;
  };
  const auto is_size = [&subject](std::string_view word) {
    return word == std::to_string(subject.spelling.n) || word == std::to_string(*subject.length);
  };
  if (all_of(first, is_size) && is_walk(below)) refuse(row, "may be N or the length; remove it");
  if (is_walk(downwards)) refuse(row, "may begin a walk that runs down columns; use one column");
  if (!below.empty() && is_walk(unaddressed)) refuse(row, "may begin with an address; remove it");
  const bool has_surplus =
      first.size() > 1 && entries.size() >= std::min<Rank>(2 * *subject.length, sampled_entries);
  if (has_surplus && !subject.is_like_a_walk(entries)) {
    refuse(row, "may hold more than states; give each state a row, and use --column");
  }
}

// Throws if decimal entries are all zeros and ones and make no walk: the format was probably meant
// to be bits.
void refuse_if_binary(const Words& entries, std::uint64_t line, const Subject& subject) {
  if (subject.is_list() || subject.spelling.has_letters() || entries.size() < 4) return;
  const bool is_binary = all_of(entries, [](auto word) { return consists_of(word, "01"); });
  if (is_binary && !holds_bits(entries) && subject.missteps_in(entries) != 0) {
    throw BadText(line, "the entries seem to be binary; give --format bits");
  }
}

}  // namespace

Head read_head(std::string_view text, bool ended, const Subject& subject) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  // The text is read in two ways, as free text and as a table from line 1, and then one is chosen.
  // A title is a line of words above the states; a label is words just before them, as in "t = [".
  // Every `number` and `line` here is a line number.
  const FreeText free(text, ended, subject);
  Table table({1, text}, ended, subject);
  if (free.has_label && free.rest.number <= table.body.number && !is_delimited(table, subject)) {
    table = Table(free.rest, ended, subject);  // it may be an array of rows: "t = [[0, 0, 1],"
  }
  Head head{free.rest, free.titles};
  const Line first = free.rows.empty() ? Line{table.line, {}} : free.rows.front();
  // Whether the free text is a walk so far. A list of states is in no order, so it never is.
  const bool is_flawless = !subject.is_list() && subject.missteps_in(free.entries) == 0;
  // R starts each line with the index of its first entry, so its first line starts with "[1] ".
  const std::size_t bracket = first.text.rfind('[');
  head.counted = bracket != none && bracket == first.text.find_first_not_of(' ') &&
                 first.text.substr(bracket).starts_with("[1] ") && !is_flawless;
  // The table counts only if the free text found no states above it.
  const bool only_titles_above = !table.rows.empty() && first.number >= table.line;

  if (only_titles_above && !head.counted && (subject.column || is_table(table, free, subject))) {
    head.rest = table.body;
    std::erase_if(head.titles, [&](const Title& title) { return title.line >= table.line; });
    head.column.emplace(table, subject);
    refuse_if_binary(table.column(head.column->place), table.line, subject);
  } else if (subject.column && !free.rows.empty()) {
    refuse(first, "is no row of a table; if it is a title, start it with #");
  } else if (subject.is_list() && !head.counted) {
    require_plain_list(free, subject);
  } else if (!is_flawless && !head.counted) {
    refuse_if_binary(free.entries, first.number, subject);
    refuse_other_layouts(free, subject);
  }
  if (free.label_is_doubtful && !head.column) {
    head.doubt = BadText(first.number, "the line may be a title; if it is, start it with #");
  }
  if (subject.is_list()) require_list_titles(head.titles, subject);
  head.one_a_line = free.rows.size() > 1 && free.entries.size() == free.rows.size();
  return head;
}

}  // namespace gray
