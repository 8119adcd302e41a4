// snprintf: the C library, which reads its format again for every number.
#include <cstdio>

#include "gray/encoder.hpp"

namespace gray {
namespace {

char* encode_with_snprintf(std::span<const State> states, char* out) {
  for (const State state : states) {
    out += std::snprintf(out, sizeof "4294967295", "%u", state);
    *out++ = '\n';  // in place of the terminator
  }
  return out;
}

}  // namespace

extern const Encoder snprintf_decimal{
    .name = "snprintf",
    .summary = "the C library's %u",
    .from_states = [](Spelling /*spelling*/) -> StateEncoder { return encode_with_snprintf; },
    .format = Format::dec,
};

}  // namespace gray
