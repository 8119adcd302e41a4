#include "verify/state_reader.hpp"

#include <cstring>

#include "verify/clean_lines.hpp"

namespace gray {

StateReader::StateReader(const Input& input, Subject subject, bool strict, bool may_map)
    : window_(input, may_map),
      subject_(std::move(subject)),
      strict_(strict),
      zero_(subject_.spelling.zero()),
      wide_values_(is_wide() ? batch_size : 0) {
  if (subject_.spelling.format == Format::u32) return;
  look_ahead(strict ? 2 * longest_word : InputWindow::most_wanted);
  if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) {
    throw Error(
        fmt::format("cannot read {}: it is UTF-16 or UTF-32; save it as UTF-8", input.name));
  }
  if (strict) return;
  const std::string_view start = rest_.substr(0, InputWindow::most_wanted);
  head_ = read_head(start, window_.ended() && start == rest_, subject_);
  rest_.remove_prefix(head_.rest.text.data() - rest_.data());
  line_ = head_.rest.number;
}

// Afterwards more than `bytes` are at hand, or else all that is left.
void StateReader::look_ahead(std::size_t bytes) {
  if (!window_.ended() && rest_.size() <= bytes) rest_ = window_.extend(rest_, bytes);
}

std::span<const State> StateReader::next() {
  count_ = 0;
  stretches_.clear();
  try {
    // A batch ends where it has too little room left for the quick loop.
    for (look_ahead(); !error_ && count_ < batch_size - batch_size / 16 && !rest_.empty();
         look_ahead()) {
      if (subject_.spelling.format == Format::u32) {
        read_raw();
      } else if (head_.column) {
        read_row();
      } else if (value_line_ == 0 || !read_clean_lines()) {
        strict_ ? read_exact_line() : read_tolerantly();
      }
    }
  } catch (const BadText&) {
    error_ = std::current_exception();  // a fault in the states before it must be found first
  }
  if (error_ && count_ == 0) std::rethrow_exception(error_);
  return {values_.data(), count_};
}

std::span<const WideState> StateReader::next_wide() {
  const std::span<const State> batch = next();
  if (!is_wide()) wide_values_.assign(batch.begin(), batch.end());
  return {wide_values_.data(), batch.size()};
}

std::uint64_t StateReader::line_of(std::size_t index) const {
  const Stretch& stretch = *(std::ranges::upper_bound(stretches_, index, {}, &Stretch::index) - 1);
  return stretch.line + (index - stretch.index);
}

void StateReader::require_certainty(std::uint64_t line) {
  if (head_.doubt && (head_.column || head_.doubt->line <= line)) throw BadText(*head_.doubt);
  // Letters are always states. Numbers may turn out to be hexadecimal, or part of "8 rows".
  if (strict_ || subject_.spelling.has_letters() || subject_.spelling.format == Format::u32) return;
  try {
    next();
  } catch (const WrongEntry&) {  // a later fault, which casts no doubt on this one
  }
}

// Takes the next `count` of values_ into the batch. The first is from this line.
void StateReader::deliver(std::size_t count) {
  if (count == 0) return;
  stretches_.push_back({count_, line_});
  count_ += count;
  value_line_ = line_ + count - 1;
}

void StateReader::deliver_value(WideState value) {
  if (is_wide()) {
    wide_values_[count_] = value;
  } else {
    values_[count_] = static_cast<State>(value);
  }
  deliver(1);
}

void StateReader::read_raw() {
  if (rest_.size() < sizeof(State)) {
    throw WrongEntry(line_, "the input ends after {} of its 4 bytes", rest_.size());
  }
  const std::size_t count = std::min(batch_size - count_, rest_.size() / sizeof(State));
  std::memcpy(&values_[count_], rest_.data(), count * sizeof(State));
  if (line_ == 1 && values_[0] > state_mask(subject_.spelling.n)) {
    throw BadText(line_, "{} has more than {} bits; for text, give another --format", values_[0],
                  subject_.spelling.n);
  }
  rest_.remove_prefix(count * sizeof(State));
  deliver(count);
  line_ += count;
}

bool StateReader::read_clean_lines() {
  const CleanLines form{subject_.spelling, zero_, !strict_};
  const std::size_t count = is_wide() ? form.read(rest_, std::span(wide_values_).subspan(count_))
                                      : form.read(rest_, std::span(values_).subspan(count_));
  deliver(count);
  line_ += count;
  return count != 0;
}

void StateReader::read_exact_line() {
  const Spelling spelling = subject_.spelling;
  const std::string_view word = rest_.substr(0, std::min(rest_.find('\n'), longest_word));
  const auto fail = [this](const std::string& why) {
    throw WrongEntry(line_, "{} (--strict)", why);
  };
  if (word.empty()) fail("the line is blank");
  if (word.starts_with(byte_order_mark)) fail("the line starts with a byte order mark (BOM)");
  if (word.ends_with('\r')) fail("the line ends in a carriage return (CRLF)");
  const std::optional<WideState> value = value_of(word, spelling);
  if (!value) fail(complaint_about(word, spelling));
  const std::string exact =
      spelling.has_letters() ? spell_wide(*value, spelling) : fmt::to_string(*value);
  if (word != exact) fail(fmt::format("{} must be written {}", quote(word), quote(exact)));
  if (word.size() == rest_.size()) fail("the last line has no newline");
  deliver_value(*value);
  rest_.remove_prefix(word.size() + 1);
  ++line_;
}

// Takes one step: a comment, a separator or a value.
void StateReader::read_tolerantly() {
  if (comment_at(rest_)) {
    skip_comment();
  } else if (head_.counted && rest_.front() == '[') {
    rest_.remove_prefix(1 + word_at(rest_.substr(1)).size());
  } else if (const std::size_t size = separator_at(rest_)) {
    if (subject_.is_list()) refuse_empty_cell();
    line_ += line_end_at(rest_) == 0 ? 0 : 1;
    in_commas_ = holds(rest_.substr(0, 1), ",[{");
    rest_.remove_prefix(size);
  } else {
    const std::string_view word = word_at(rest_);
    if (!is_decoration(word)) read_word(word, subject_.spelling);
    rest_.remove_prefix(word.size());
  }
}

// A comment may be longer than the buffer.
void StateReader::skip_comment() {
  const std::uint64_t first_line = line_;
  const bool is_block = rest_.starts_with("/*");
  for (rest_.remove_prefix(is_block ? 2 : 1); !rest_.empty();
       rest_.remove_prefix(1), look_ahead()) {
    if (is_block && rest_.starts_with("*/")) return rest_.remove_prefix(2);
    if (!is_block && line_end_at(rest_) != 0) return;
    line_ += line_end_at(rest_) == 1 ? 1 : 0;
  }
  if (is_block) throw BadText(first_line, "the comment has no */ to close it");
}

void StateReader::read_row() {
  look_ahead(longest_row + 2);
  if (subject_.is_list()) refuse_empty_cell();
  const Column& column = *head_.column;
  const Record row({line_, rest_}, column.dialect);
  if (const std::optional<std::string> word = column.word_in(row, subject_)) {
    Spelling spelling = subject_.spelling;
    if (column.span > 1) spelling.format = Format::bits;
    if (const std::string_view doubt = column.doubt_about(row); !doubt.empty()) {
      if (subject_.is_list() || !value_of(*word, spelling)) refuse(row, doubt);
      if (!head_.doubt) head_.doubt = BadText(line_, "{} {}", quote(row.text), doubt);
    }
    read_word(*word, spelling);
  }
  rest_ = row.next.text;
  line_ = row.next.number;
}

void StateReader::read_word(std::string_view word, Spelling spelling) {
  if (subject_.is_list() && spelling.states_are_numbers()) refuse_thousands(word);
  const std::optional<WideState> value = value_of(word, spelling);
  if (!value) refuse_word(word, spelling);
  if (head_.one_a_line && value_line_ == line_ && !spelling.has_letters() && !head_.doubt) {
    head_.doubt =
        BadText(line_, "the line has several entries; remove thousands separators and remarks");
  }
  deliver_value(*value);
  if (spelling.has_letters()) zero_ = std::isdigit(word[0]) ? '0' : "Oo"[word[0] >= 'a'];
}

// A word makes the walk invalid, and not just unreadable, only if it is written as a state is and
// follows other states.
void StateReader::refuse_word(std::string_view word, Spelling spelling) const {
  const std::string complaint = complaint_about(word, spelling);
  const bool in_prose = !head_.column && is_prose(row_at(rest_.substr(0, longest_word)));
  if (value_line_ != 0 && is_out_of_range(word, spelling) && !in_prose) {
    throw WrongEntry(line_, "{}", complaint);
  }
  const bool has_hint = complaint.find("; ") != std::string::npos;
  const bool may_be_remark = !has_hint && !head_.column && !is_number(word);
  if (head_.column && value_line_ == 0) {
    throw BadText(line_, "{}; if the line is a title, start it with #", complaint);
  }
  throw BadText(line_, "{}{}", complaint,
                may_be_remark ? "; if it is a remark, start it with #" : "");
}

// A CSV of one column has a line of two quotes where a value is missing.
void StateReader::refuse_empty_cell() const {
  if (value_line_ == line_ || !rest_.starts_with("\"\"")) return;
  if (rest_.size() == 2 || line_end_at(rest_.substr(2)) != 0) {
    throw BadText(line_, "the entry is empty; fill it in, or remove the line");
  }
}

// In a list, "1,024" read as 1 and 24 would go unnoticed. So would "1 024".
void StateReader::refuse_thousands(std::string_view word) const {
  const std::string_view grouped = in_commas_ || head_.column ? "" : thousands_at(rest_);
  std::string joined(grouped);
  std::erase(joined, ',');
  if (subject_.is_value(joined)) {
    refuse({line_, grouped}, "may be one number or several; write " + joined + ", or add spaces");
  }
  if (word.size() > 1 && word[0] == '0' && std::isdigit(word[1])) {
    refuse({line_, word}, "has a leading zero: it may be binary, or follow a thousands separator");
  }
}

}  // namespace gray
