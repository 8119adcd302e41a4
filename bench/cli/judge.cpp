#include "judge.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "gray/error.hpp"
#include "gray/file.hpp"
#include "gray/spelling.hpp"

namespace gray::cli {

std::uint64_t Judge::read(std::string_view what, std::uint64_t min, std::uint64_t max) {
  constexpr std::string_view blanks =
      " \t\r\n\f\v,\x1A\xEF\xBB\xBF";  // with a byte order mark's bytes
  constexpr std::size_t longest_word = 100;
  for (std::array<char, 4096> buffer{};;) {
    unread_.erase(0, unread_.find_first_not_of(blanks));
    if (unread_.find_first_of(blanks) != std::string::npos || unread_.size() > longest_word) break;
    const std::size_t size = read_some(STDIN_FILENO, "standard input", buffer);
    if (size == 0) break;
    unread_.append(buffer.data(), size);
  }
  if (unread_.empty()) throw Error(fmt::format("the input ends before {}", what));
  const std::string word = unread_.substr(0, unread_.find_first_of(blanks));
  unread_.erase(0, word.size());
  return parse_number(word, what, min, max);
}

}  // namespace gray::cli
