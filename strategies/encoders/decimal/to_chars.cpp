// to_chars: the standard library's conversion, with no format and no locale. It is the baseline.
#include <charconv>

#include "encoders/decimal/digits.hpp"
#include "gray/encoder.hpp"

namespace gray {
namespace {

char* encode_with_to_chars(std::span<const State> states, char* out) {
  for (const State state : states) {
    out = std::to_chars(out, out + max_digits, state).ptr;
    *out++ = '\n';
  }
  return out;
}

}  // namespace

extern const Encoder to_chars_decimal{
    .name = "to_chars",
    .summary = "std::to_chars",
    .from_states = [](Spelling /*spelling*/) -> StateEncoder { return encode_with_to_chars; },
    .format = Format::dec,
};

}  // namespace gray
