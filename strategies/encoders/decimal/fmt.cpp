// fmt: the library's default format, compiled.
#include <fmt/compile.h>

#include "gray/encoder.hpp"

namespace gray {
namespace {

char* encode_with_fmt(std::span<const State> states, char* out) {
  for (const State state : states) {
    out = fmt::format_to(out, FMT_COMPILE("{}"), state);
    *out++ = '\n';
  }
  return out;
}

}  // namespace

extern const Encoder fmt_decimal{
    .name = "fmt",
    .summary = "fmt's {}, compiled",
    .from_states = [](Spelling /*spelling*/) -> StateEncoder { return encode_with_fmt; },
    .format = Format::dec,
};

}  // namespace gray
