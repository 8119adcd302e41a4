// Streams the states, or flips, of a file in batches, with the line that each came from.
// A quick loop takes clean lines; anything else goes through a tolerant one, a word at a time.
#pragma once

#include <array>
#include <optional>

#include "gray/error.hpp"
#include "gray/verify.hpp"

namespace gray {

/// Text that is not what the format calls for.
class BadText : public Error {
 public:
  BadText(std::uint64_t at_line, const std::string& reason) : Error(reason), line(at_line) {}
  std::uint64_t line;
};

class StateReader {
 public:
  enum class Mode {
    strict,  ///< The exact form only.
    walk,    ///< Tolerant.
    list,    ///< Tolerant, but no checker will miss a lost state, so a title may hold none.
  };

  StateReader(Input input, Spelling spelling, Mode mode);

  /// The next batch; empty at the end. Throws BadText once all that came before it is delivered.
  std::span<const State> next();
  /// The line of an item of the latest batch. For u32, its place in the file, from 1.
  std::uint64_t line_of(std::size_t index) const { return lines_[index]; }
  /// The first title line that was passed over, if any.
  const std::optional<std::string>& title() const { return title_; }

 private:
  static constexpr std::size_t batch_size = 1024;

  void look_ahead();
  void read_raw();
  void read_clean_lines();
  void number_lines(std::size_t count);
  void read_exact_line();
  void read_tolerantly();
  bool skip_title();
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
  bool started_ = false;
  int titles_ = 0;
  std::optional<std::string> title_;
  std::size_t count_ = 0;
  std::array<State, batch_size> values_{};
  std::array<std::uint64_t, batch_size> lines_{};
};

}  // namespace gray
