// Streams the states, or flips, of a file in batches, with the line that each came from.
// A quick loop takes clean lines; anything else goes through a tolerant one, a word at a time,
// or a row at a time in a table.
#pragma once

#include <array>
#include <optional>

#include "gray/verify.hpp"
#include "verify/bad_text.hpp"
#include "verify/table.hpp"
#include "verify/words.hpp"

namespace gray {

class StateReader {
 public:
  enum class Mode {
    strict,  ///< The exact form only.
    walk,    ///< Tolerant.
    list,    ///< Tolerant, but stricter about titles, and it may be a table: see list_head.hpp.
  };

  /// Throws BadText if the head of a list is ambiguous.
  StateReader(Input input, Spelling spelling, Mode mode);

  /// The next batch; empty at the end. Throws BadText once all that came before it is delivered.
  std::span<const State> next();
  /// The line of an item of the latest batch. For u32, its place in the file, from 1.
  std::uint64_t line_of(std::size_t index) const { return lines_[index]; }
  /// The first title line that was passed over, if any.
  const std::optional<std::string>& title() const { return title_; }
  /// The column that is read, if the input is a table.
  const std::optional<Column>& column() const { return column_; }

 private:
  static constexpr std::size_t batch_size = 1024;

  void look_ahead(std::size_t bytes = 2 * longest_word);
  void pass_list_head();
  void read_raw();
  void read_clean_lines();
  void number_lines(std::size_t count);
  void read_exact_line();
  void read_tolerantly();
  void read_row();
  void read_word(std::string_view word);
  bool skip_title();
  void refuse_empty_cell() const;
  void refuse_thousands(std::string_view word) const;
  bool is_value(std::string_view word) const;
  State parse(std::string_view word) const;
  void deliver(State value);

  Input input_;
  Spelling spelling_;
  Mode mode_;
  Pages buffer_;
  std::string_view rest_;  // read, and not yet parsed
  bool ended_ = false;
  bool in_comment_ = false;
  bool in_commas_ = false;  // the latest separator was a comma, or opened a list
  char zero_;               // the alphabet of the latest state, which the quick loop expects again
  std::uint64_t line_ = 1;
  std::uint64_t word_line_ = 0;  // of the latest value that the tolerant loop read
  bool started_ = false;
  int titles_ = 0;
  std::optional<std::string> title_;
  std::optional<Column> column_;
  std::size_t count_ = 0;
  std::array<State, batch_size> values_{};
  std::array<std::uint64_t, batch_size> lines_{};
};

}  // namespace gray
