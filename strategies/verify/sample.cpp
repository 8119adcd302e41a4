#include "verify/sample.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "verify/values.hpp"

namespace gray {
namespace {

constexpr std::size_t most_rows = 100;  // enough to know an index by
constexpr std::size_t most_entries = 1000;
constexpr std::size_t none = std::string_view::npos;

bool opens_block(std::string_view text) { return text.starts_with("/*"); }

std::size_t line_ends_in(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) ++count;
  }
  return count;
}

}  // namespace

bool Subject::is_value(std::string_view word) const { return value_of(word, spelling).has_value(); }

std::size_t Subject::values_among(const Words& words) const {
  return std::ranges::count_if(words, [this](auto word) { return is_value(word); });
}

Sample sample_of(std::string_view text, bool ended) {
  Sample sample;
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  for (std::uint64_t number = 1; !text.empty() && sample.rows.size() < most_rows;) {
    std::string_view row = row_at(text);
    if (opens_block(text.substr(row.size())) && text.find("*/", row.size() + 2) == none) {
      row = text.substr(0, text.find_first_of("\r\n"));  // it may be part of a title
    }
    const bool blank = is_blank(row);
    if (!blank) sample.rows.push_back({number, row});
    text.remove_prefix(row.size());

    const std::size_t end = opens_block(text) ? text.find("*/", 2) : text.find_first_of("\r\n");
    if (end == none) {
      text = {};
    } else if (!opens_block(text)) {
      const std::size_t mark = text.starts_with("//") ? 2 : 1;
      if (blank && end != 0) sample.comments.push_back({number, text.substr(mark, end - mark)});
      text.remove_prefix(end + separator_at(text.substr(end)));
      ++number;
    } else {
      number += line_ends_in(text.substr(0, end));
      text.remove_prefix(end + 2);
    }
  }
  if (!ended && text.empty() && sample.rows.size() > 1) sample.rows.pop_back();  // it may be cut
  sample.whole = ended && text.empty();
  return sample;
}

Words entries_in(Rows rows) {
  Words entries;
  for (const Line& row : rows) {
    const Words words = words_in(row.text, most_entries - entries.size());
    entries.insert(entries.end(), words.begin(), words.end());
  }
  return entries;
}

std::size_t missteps_in(const Words& entries, Spelling spelling) {
  std::vector<State> walk;
  if (spelling.format == Format::flips) walk.push_back(0);
  std::set<State> seen(walk.begin(), walk.end());
  std::size_t missteps = 0;
  for (const std::string_view& entry : entries) {
    const std::optional<State> value = value_of(entry, spelling);
    if (!value) {
      ++missteps;
      continue;
    }
    const State state = spelling.format == Format::flips ? walk.back() ^ 1U << *value : *value;
    const bool closes =
        &entry == &entries.back() && missteps == 0 && !walk.empty() && state == walk.front();
    const bool is_step = walk.empty() || std::has_single_bit(state ^ walk.back());
    const bool is_new = seen.insert(state).second;
    if (!is_step || !(is_new || closes)) ++missteps;
    walk.push_back(state);
  }
  return missteps;
}

bool is_like_a_walk(const Words& entries, Spelling spelling) {
  return is_most(entries.size() - missteps_in(entries, spelling), entries.size());
}

}  // namespace gray
