#include "pipeline/state_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <numeric>

#include "gray/file.hpp"
#include "pipeline/clean_lines.hpp"

namespace gray {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t buffer_bytes = 256 * kib;
constexpr std::size_t longest_word = 1024;  // and longest title
constexpr int most_titles = 3;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";

// The length of the separator that the text starts with, or 0.
std::size_t separator_at(std::string_view text) {
  static constexpr auto single = [] {
    std::array<bool, 256> table{};
    for (const char c : " \t\r\n\f\v,;|[](){}\"'`\x1A"sv) table[c] = true;  // 1A ends a DOS file
    return table;
  }();
  if (text.starts_with("\r\n")) return 2;
  if (single[static_cast<unsigned char>(text.front())]) return 1;
  for (const std::string_view wide : {byte_order_mark, no_break_space, "->"sv}) {
    if (text.starts_with(wide)) return wide.size();
  }
  return 0;
}

std::string_view word_at(std::string_view text) {
  const std::size_t most = std::min(text.size(), longest_word);
  std::size_t size = 0;
  while (size < most && text[size] != '#' && separator_at(text.substr(size)) == 0) ++size;
  return text.substr(0, size);
}

// Prose, as opposed to a mistyped state: most of it is what no state has, and some is letters.
bool looks_like_prose(std::string_view word) {
  const auto foreign = std::count_if(word.begin(), word.end(), [](unsigned char c) {
    return "OXox0123456789"sv.find(static_cast<char>(c)) == std::string_view::npos;
  });
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; };
  return 2 * foreign > std::ssize(word) && std::any_of(word.begin(), word.end(), is_letter);
}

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
}

// Afterwards a whole word is at hand, or else all that is left.
void StateReader::look_ahead() {
  if (ended_ || rest_.size() > 2 * longest_word) return;
  const std::span<char> buffer = buffer_.as();
  std::size_t size = rest_.size();
  std::memmove(buffer.data(), rest_.data(), size);
  while (!ended_ && size <= 2 * longest_word) {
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
      if (started_ && !in_comment_) read_clean_lines();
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

// Takes one step: a comment, a separator, a title or a value.
void StateReader::read_tolerantly() {
  if (in_comment_ || rest_.front() == '#') {
    const std::size_t size = std::min(rest_.find_first_of("\r\n"), longest_word);
    in_comment_ = size == longest_word;
    rest_.remove_prefix(std::min(size, rest_.size()));
  } else if (const std::size_t size = separator_at(rest_)) {
    if (rest_.front() == '\n' || rest_.front() == '\r') ++line_;
    rest_.remove_prefix(size);
  } else if (const std::string_view word = word_at(rest_);
             !started_ && titles_ < most_titles && looks_like_prose(word)) {
    skip_title();
  } else {
    deliver(parse(word));
    if (spelling_.has_letters()) zero_ = std::isdigit(word[0]) ? '0' : "Oo"[word[0] >= 'a'];
    rest_.remove_prefix(word.size());
  }
}

// A title ends with its line, or where a list opens, as in "Output: [0,1,3,2]".
void StateReader::skip_title() {
  const std::string_view title = rest_.substr(0, rest_.find_first_of("\r\n["));
  if (title.size() > longest_word) parse(word_at(rest_));  // throws: it is no title, and no state
  for (std::string_view text = title; mode_ == Mode::list && !text.empty();) {
    const std::string_view word = word_at(text);
    text.remove_prefix(std::max({word.size(), separator_at(text), std::size_t{1}}));
    try {
      parse(word);
    } catch (const BadText&) {
      continue;
    }
    throw BadText(line_,
                  fmt::format("{} may be a title or may list the state {}; start a title with #",
                              quote(title), word));
  }
  if (titles_++ == 0) title_ = title;
  rest_.remove_prefix(title.size());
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
