// lut: a table gives four digits at a time, so a number is at most three look-ups and no loop.
// The table takes 40 kB, of which a walk uses little at a time.
#include "encoders/decimal/digits.hpp"
#include "gray/encoder.hpp"

namespace gray {
namespace {

char* encode_in_quads(std::span<const State> states, char* out) {
  for (const State state : states) out = line_in_quads(state, out);
  return out;
}

}  // namespace

extern const Encoder lut_decimal{
    .name = "lut",
    .summary = "a table of four digits at a time",
    .from_states = [](Spelling /*spelling*/) -> StateEncoder { return encode_in_quads; },
    .format = Format::dec,
};

}  // namespace gray
