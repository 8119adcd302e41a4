#include "verify/state_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <numeric>

#include "gray/file.hpp"
#include "verify/clean_lines.hpp"
#include "verify/list_head.hpp"

namespace gray {
namespace {

constexpr std::size_t buffer_bytes = 256 * kib;
constexpr std::size_t list_head_bytes = buffer_bytes / 2;

}  // namespace

StateReader::StateReader(Input input, Spelling spelling, Mode mode)
    : input_(std::move(input)),
      spelling_(spelling),
      mode_(mode),
      buffer_(buffer_bytes),
      rest_(buffer_.as().data(), 0),
      zero_(spelling.zero()) {
  look_ahead();
  const bool wide_text = rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF");
  if (wide_text && spelling.format != Format::u32) {
    throw Error(
        fmt::format("cannot read {}: it is UTF-16 or UTF-32; save it as UTF-8", input_.name));
  }
  if (mode == Mode::list) pass_list_head();
}

void StateReader::pass_list_head() {
  look_ahead(list_head_bytes);
  const ListHead head = read_list_head(rest_, [this](auto word) { return is_value(word); });
  rest_.remove_prefix(head.bytes);
  line_ = head.last_line;
  title_ = head.title;
  column_ = head.column;
}

// Afterwards more than `bytes` are at hand, or else all that is left.
void StateReader::look_ahead(std::size_t bytes) {
  if (ended_ || rest_.size() > bytes) return;
  const std::span<char> buffer = buffer_.as();
  std::size_t size = rest_.size();
  std::memmove(buffer.data(), rest_.data(), size);
  while (!ended_ && size <= bytes) {
    const std::size_t got = read_some(input_.fd, input_.name, buffer.subspan(size));
    ended_ = got == 0;
    size += got;
  }
  rest_ = {buffer.data(), size};
}

std::span<const State> StateReader::next() {
  count_ = 0;
  try {
    for (look_ahead(); count_ < batch_size && !rest_.empty(); look_ahead()) {
      const std::size_t before = count_;
      if (spelling_.format == Format::u32) {
        read_raw();
        continue;
      }
      if (started_ && !in_comment_ && !column_) read_clean_lines();
      if (count_ == before) mode_ == Mode::strict ? read_exact_line() : read_tolerantly();
    }
  } catch (const BadText&) {
    if (count_ == 0) throw;  // else the next call meets it again: an earlier fault comes first
  }
  return {values_.data(), count_};
}

void StateReader::deliver(State value) {
  values_[count_] = value;
  lines_[count_++] = line_;
  started_ = true;
}

void StateReader::read_raw() {
  if (rest_.size() < sizeof(State)) {
    throw BadText(line_, fmt::format("the input ends after {} of its 4 bytes", rest_.size()));
  }
  const std::size_t count = std::min(batch_size - count_, rest_.size() / sizeof(State));
  std::memcpy(&values_[count_], rest_.data(), count * sizeof(State));
  rest_.remove_prefix(count * sizeof(State));
  number_lines(count);
}

void StateReader::read_clean_lines() {
  const CleanLines form{spelling_, zero_, mode_ != Mode::strict};
  number_lines(form.read(rest_, std::span(values_).subspan(count_)));
}

void StateReader::number_lines(std::size_t count) {
  std::iota(lines_.data() + count_, lines_.data() + count_ + count, line_);
  count_ += count;
  line_ += count;
}

void StateReader::read_exact_line() {
  const std::string_view word = rest_.substr(0, std::min(rest_.find('\n'), longest_word));
  const auto refuse = [this](const std::string& why) { throw BadText(line_, why + " (--strict)"); };
  if (word.empty()) refuse("the line is blank");
  if (word.starts_with(byte_order_mark)) refuse("the line starts with a byte order mark (BOM)");
  if (word.ends_with('\r')) refuse("the line ends in a carriage return (CRLF)");
  const State value = parse(word);
  const std::string exact =
      spelling_.has_letters() ? spell(value, spelling_) : std::to_string(value);
  if (word != exact) refuse(fmt::format("{} must be written {}", quote(word), quote(exact)));
  if (word.size() == rest_.size()) refuse("the last line has no newline");
  deliver(value);
  rest_.remove_prefix(word.size() + 1);
  ++line_;
}

// Takes one step: a comment, a separator, a title, a value or a row.
void StateReader::read_tolerantly() {
  if (in_comment_ || is_comment(rest_)) {
    const std::size_t size = std::min(rest_.find_first_of("\r\n"), longest_word);
    in_comment_ = size == longest_word;
    rest_.remove_prefix(std::min(size, rest_.size()));
  } else if (column_ && rest_.front() != '\n' && rest_.front() != '\r') {
    read_row();
  } else if (const std::size_t size = separator_at(rest_)) {
    if (mode_ == Mode::list) refuse_empty_cell();
    if (rest_.front() == '\n' || rest_.front() == '\r') ++line_;
    in_commas_ = rest_.front() == ',' || rest_.front() == '[';
    rest_.remove_prefix(size);
  } else if (!skip_title()) {
    const std::string_view word = word_at(rest_);
    read_word(word);
    rest_.remove_prefix(word.size());
  }
}

void StateReader::read_row() {
  const std::string_view row = rest_.substr(0, rest_.find_first_of("\r\n"));
  if (row.size() > 2 * longest_word) {
    throw BadText(line_, fmt::format("the row is longer than {} bytes", 2 * longest_word));
  }
  if (!is_blank(row)) read_word(column_->cell_in({line_, row}));
  rest_.remove_prefix(row.size());
}

void StateReader::read_word(std::string_view word) {
  if (mode_ == Mode::list && spelling_.states_are_numbers()) refuse_thousands(word);
  deliver(parse(word));
  word_line_ = line_;
  if (spelling_.has_letters()) zero_ = std::isdigit(word[0]) ? '0' : "Oo"[word[0] >= 'a'];
}

bool StateReader::skip_title() {
  if (mode_ == Mode::list || started_ || titles_ == most_titles) return false;
  const std::string_view title = title_at(rest_);
  if (title.empty()) return false;
  if (titles_++ == 0) title_ = title;
  rest_.remove_prefix(title.size());
  return true;
}

// A CSV of one column has a line of two quotes where a value is missing.
void StateReader::refuse_empty_cell() const {
  if (word_line_ == line_ || !rest_.starts_with("\"\"")) return;
  if (rest_.size() == 2 || rest_[2] == '\n' || rest_[2] == '\r') {
    throw BadText(line_, "the entry is empty; fill it in, or remove the line");
  }
}

// In a list, "1,024" read as 1 and 24 would go unnoticed. So would "1 024".
void StateReader::refuse_thousands(std::string_view word) const {
  const std::string_view grouped = in_commas_ || column_ ? "" : thousands_at(rest_);
  std::string joined(grouped);
  std::erase(joined, ',');
  if (is_value(joined)) {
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

bool StateReader::is_value(std::string_view word) const {
  if (word.empty()) return false;
  try {
    parse(word);
    return true;
  } catch (const BadText&) {
    return false;
  }
}

State StateReader::parse(std::string_view word) const {
  // "3.0", as from a column of floats. With more zeros, the point may be separating thousands.
  if (mode_ != Mode::strict && !spelling_.has_letters() && word.ends_with(".0"))
    word.remove_suffix(2);
  try {
    return static_cast<State>(spelling_.format == Format::flips
                                  ? parse_number(word, "a flipped bit", 0, spelling_.n - 1)
                                  : parse_state(word, spelling_));
  } catch (const Error& error) {
    throw BadText(line_, error.what());
  }
}

}  // namespace gray
