// Where a subcommand's results and messages go.
#pragma once

#include <optional>
#include <string_view>

#include "command_line.hpp"
#include "gray/output_file.hpp"

namespace gray::cli {

/// Writes to stdout at once, or throws.
void print(std::string_view text);

/// Writes a line to stderr, after "gray: ".
void say(std::string_view message);

/// Stdout, or the file that -o names.
class Output {
 public:
  /// `bytes`, if known, is checked against the free space for -o.
  explicit Output(const Arguments& arguments, std::uint64_t bytes = 0);

  Destination destination() const;
  /// Puts the file in place, and reports errors that come only at close.
  void commit();

 private:
  std::optional<OutputFile> file_;
};

}  // namespace gray::cli
