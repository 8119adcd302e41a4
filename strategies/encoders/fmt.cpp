// fmt: the library's binary format, compiled, then one pass that turns digits into letters.
#include <fmt/compile.h>

#include <algorithm>

#include "gray/encoder.hpp"

namespace gray {
namespace {

char* encode_with_fmt(Spelling spelling, std::span<const State> states, char* const begin) {
  char* out = begin;
  for (const State state : states) {
    char* const line = out;
    out = fmt::format_to(line, FMT_COMPILE("{:0{}b}\n"), state, spelling.n);
    if (spelling.order == Order::lsb) std::reverse(line, line + spelling.n);
  }
  if (spelling.format == Format::ox) {
    std::transform(begin, out, begin, [](char c) {
      const char letter = c == '1' ? 'X' : 'O';
      return c == '\n' ? c : letter;
    });
  }
  return out;
}

}  // namespace

extern const Encoder fmt_encoder{
    .name = "fmt",
    .summary = "fmt's {:0{}b}, compiled",
    .from_states = [](Spelling spelling) -> StateEncoder {
      return std::bind_front(encode_with_fmt, spelling);
    },
};

}  // namespace gray
