// per_char: the usual loop, one test and one store a letter. It is the baseline.
#include "gray/encoder.hpp"

namespace gray {
namespace {

char* encode_per_char(Spelling spelling, std::span<const State> states, char* out) {
  const int n = spelling.n;
  const char zero = spelling.zero();
  const char one = spelling.one();
  for (const State state : states) {
    if (spelling.order == Order::msb) {
      for (int bit = n - 1; bit >= 0; --bit) *out++ = (state >> bit & 1) ? one : zero;
    } else {
      for (int bit = 0; bit < n; ++bit) *out++ = (state >> bit & 1) ? one : zero;
    }
    *out++ = '\n';
  }
  return out;
}

}  // namespace

extern const Encoder per_char_encoder{
    .name = "per_char",
    .summary = "the usual loop, a letter at a time",
    .from_states = [](Spelling spelling) -> StateEncoder {
      return std::bind_front(encode_per_char, spelling);
    },
};

}  // namespace gray
