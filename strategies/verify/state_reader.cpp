#include "verify/state_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "verify/clean_lines.hpp"
#include "verify/values.hpp"
#include "verify/vocabulary.hpp"

namespace gray {
namespace {

bool ends_line(char c) { return c == '\n' || c == '\r'; }

}  // namespace

StateReader::StateReader(const Input& input, Subject subject, bool strict, bool may_map)
    : window_(input, may_map),
      subject_(std::move(subject)),
      strict_(strict),
      zero_(subject_.spelling.zero()) {
  if (subject_.spelling.format == Format::u32) return;
  look_ahead(strict ? 2 * longest_word : InputWindow::most_wanted);
  if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) {
    throw Error(
        fmt::format("cannot read {}: it is UTF-16 or UTF-32; save it as UTF-8", input.name));
  }
  if (strict) return;
  const std::string_view start = rest_.substr(0, InputWindow::most_wanted);
  head_ = read_head(start, window_.ended() && start == rest_, subject_);
  rest_.remove_prefix(head_.bytes);
  line_ = head_.last_line;
}

// Afterwards more than `bytes` are at hand, or else all that is left.
void StateReader::look_ahead(std::size_t bytes) {
  if (!window_.ended() && rest_.size() <= bytes) rest_ = window_.extend(rest_, bytes);
}

std::span<const State> StateReader::next() {
  count_ = 0;
  stretches_.clear();
  try {
    for (look_ahead(); count_ < batch_size && !rest_.empty(); look_ahead()) {
      const std::size_t before = count_;
      if (subject_.spelling.format == Format::u32) {
        read_raw();
        continue;
      }
      if (value_line_ != 0 && !in_comment_ && !head_.column) read_clean_lines();
      if (count_ > batch_size - batch_size / 16) break;  // too little room for the quick loop
      if (count_ == before) strict_ ? read_exact_line() : read_tolerantly();
    }
    if (block_line_ != 0) throw BadText(block_line_, "the comment has no */ to close it");
  } catch (const BadText&) {
    if (count_ == 0) throw;  // else the next call meets it again: an earlier fault comes first
  }
  return {values_.data(), count_};
}

std::uint64_t StateReader::line_of(std::size_t index) const {
  const Stretch& stretch = *(std::ranges::upper_bound(stretches_, index, {}, &Stretch::index) - 1);
  return stretch.line + (index - stretch.index);
}

// Letters are always states. Numbers may be hexadecimal, or part of "1,024" or "8 rows".
void StateReader::require_certainty(std::uint64_t line) {
  if (strict_ || subject_.spelling.has_letters() || subject_.spelling.format == Format::u32) return;
  try {
    next();
  } catch (const WrongEntry&) {  // a later fault, which casts no doubt on this one
  } catch (const BadText& bad) {
    if (!head_.one_a_line || crowded_line_ != line || bad.line == line) throw;
  }
  if (head_.one_a_line && crowded_line_ == line) {
    throw BadText(line,
                  "the line has several entries, and those above it one; write numbers without "
                  "thousands separators, and start a remark with #");
  }
}

// Takes the next `count` of values_ into the batch. The first is from this line.
void StateReader::deliver(std::size_t count) {
  if (count == 0) return;
  if (value_line_ == line_ && crowded_line_ == 0) crowded_line_ = line_;
  stretches_.push_back({count_, line_});
  count_ += count;
  value_line_ = line_ + count - 1;
}

void StateReader::read_raw() {
  if (rest_.size() < sizeof(State)) {
    throw WrongEntry(line_, fmt::format("the input ends after {} of its 4 bytes", rest_.size()));
  }
  const std::size_t count = std::min(batch_size - count_, rest_.size() / sizeof(State));
  std::memcpy(&values_[count_], rest_.data(), count * sizeof(State));
  if (line_ == 1 && values_[0] > state_mask(subject_.spelling.n)) {
    throw BadText(line_, fmt::format("{} has more than {} bits; for text, give another --format",
                                     values_[0], subject_.spelling.n));
  }
  rest_.remove_prefix(count * sizeof(State));
  deliver(count);
  line_ += count;
}

void StateReader::read_clean_lines() {
  const CleanLines form{subject_.spelling, zero_, !strict_};
  const std::size_t count = form.read(rest_, std::span(values_).subspan(count_));
  deliver(count);
  line_ += count;
}

void StateReader::read_exact_line() {
  const Spelling spelling = subject_.spelling;
  const std::string_view word = rest_.substr(0, std::min(rest_.find('\n'), longest_word));
  const auto refuse = [this](const std::string& why) {
    throw WrongEntry(line_, why + " (--strict)");
  };
  if (word.empty()) refuse("the line is blank");
  if (word.starts_with(byte_order_mark)) refuse("the line starts with a byte order mark (BOM)");
  if (word.ends_with('\r')) refuse("the line ends in a carriage return (CRLF)");
  const std::optional<State> value = value_of(word, spelling);
  if (!value) refuse(complaint_about(word, spelling));
  const std::string exact =
      spelling.has_letters() ? spell(*value, spelling) : std::to_string(*value);
  if (word != exact) refuse(fmt::format("{} must be written {}", quote(word), quote(exact)));
  if (word.size() == rest_.size()) refuse("the last line has no newline");
  values_[count_] = *value;
  deliver(1);
  rest_.remove_prefix(word.size() + 1);
  ++line_;
}

// Takes one step: a comment, a separator, a value or a row.
void StateReader::read_tolerantly() {
  if (in_comment_ || comment_at(rest_) || rest_.starts_with("/*")) {
    skip_comment();
  } else if (head_.column && !ends_line(rest_.front())) {
    read_row();
  } else if (head_.counted && rest_.front() == '[') {
    rest_.remove_prefix(1 + word_at(rest_.substr(1)).size());
  } else if (const std::size_t size = separator_at(rest_)) {
    if (subject_.is_list()) refuse_empty_cell();
    skip_separator(size);
  } else {
    const std::string_view word = word_at(rest_);
    if (!is_decoration(word)) read_word(word, subject_.spelling);
    rest_.remove_prefix(word.size());
  }
}

// A comment may be longer than the buffer, so it goes a piece at a time.
void StateReader::skip_comment() {
  if (!in_comment_ && rest_.starts_with("/*")) {
    block_line_ = line_;
    rest_.remove_prefix(2);
  } else if (block_line_ == 0) {
    const std::size_t size = rest_.substr(0, longest_word).find_first_of("\r\n");
    in_comment_ = size == std::string_view::npos;
    rest_.remove_prefix(std::min({size, longest_word, rest_.size()}));
    return;
  } else if (rest_.starts_with("*/")) {
    block_line_ = 0;
    rest_.remove_prefix(2);
  } else {
    skip_separator(rest_.starts_with("\r\n") ? 2 : 1);
  }
  in_comment_ = block_line_ != 0;
}

void StateReader::skip_separator(std::size_t size) {
  if (ends_line(rest_.front())) ++line_;
  in_commas_ = rest_.front() == ',' || rest_.front() == '[' || rest_.front() == '{';
  rest_.remove_prefix(size);
}

void StateReader::read_row() {
  const std::string_view row = row_at(rest_.substr(0, 2 * longest_word + 1));
  if (row.size() > 2 * longest_word) {
    throw BadText(line_, fmt::format("the row is longer than {} bytes", 2 * longest_word));
  }
  Spelling spelling = subject_.spelling;
  if (head_.column->span > 1) spelling.format = Format::bits;
  if (!is_blank(row)) read_word(head_.column->word_in({line_, row}, spelling), spelling);
  rest_.remove_prefix(row.size());
}

void StateReader::read_word(std::string_view word, Spelling spelling) {
  if (subject_.is_list() && spelling.states_are_numbers()) refuse_thousands(word);
  const std::optional<State> value = value_of(word, spelling);
  if (!value) refuse_word(word, spelling);
  values_[count_] = *value;
  deliver(1);
  if (spelling.has_letters()) zero_ = std::isdigit(word[0]) ? '0' : "Oo"[word[0] >= 'a'];
}

// A word is wrong, and not just unreadable, only where others show that it stands for a state.
void StateReader::refuse_word(std::string_view word, Spelling spelling) const {
  const std::string complaint = complaint_about(word, spelling);
  const bool in_prose = !head_.column && is_prose(row_at(rest_.substr(0, longest_word)));
  if (value_line_ != 0 && is_out_of_range(word, spelling) && !in_prose) {
    throw WrongEntry(line_, complaint);
  }
  const bool has_hint = complaint.find("; ") != std::string::npos;
  const bool may_be_remark = !has_hint && !head_.column && !is_number(word);
  throw BadText(line_, complaint + (may_be_remark ? "; if it is a remark, start it with #" : ""));
}

// A CSV of one column has a line of two quotes where a value is missing.
void StateReader::refuse_empty_cell() const {
  if (value_line_ == line_ || !rest_.starts_with("\"\"")) return;
  if (rest_.size() == 2 || ends_line(rest_[2])) {
    throw BadText(line_, "the entry is empty; fill it in, or remove the line");
  }
}

// In a list, "1,024" read as 1 and 24 would go unnoticed. So would "1 024".
void StateReader::refuse_thousands(std::string_view word) const {
  const std::string_view grouped = in_commas_ || head_.column ? "" : thousands_at(rest_);
  std::string joined(grouped);
  std::erase(joined, ',');
  if (subject_.is_value(joined)) {
    throw BadText(
        line_,
        fmt::format("{} may be one number or several; write {}, or put spaces after the commas",
                    quote(grouped), joined));
  }
  if (word.size() > 1 && word[0] == '0' && std::isdigit(word[1])) {
    throw BadText(line_, fmt::format("{} has a leading zero: it may be binary, or part of a number "
                                     "with thousands separators",
                                     quote(word)));
  }
}

}  // namespace gray
