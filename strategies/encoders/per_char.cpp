// per_char: the usual loop, one shift and one store a letter. It is the baseline.
#include <array>

#include "gray/encoder.hpp"

namespace gray {
namespace {

char* encode_per_char(Spelling spelling, std::span<const State> states, char* out) {
  const int n = spelling.n;
  const std::array letters{spelling.zero(), spelling.one()};  // an index: a branch would mispredict
  for (const State state : states) {
    if (spelling.order == Order::msb) {
      for (int bit = n - 1; bit >= 0; --bit) *out++ = letters[state >> bit & 1];
    } else {
      for (int bit = 0; bit < n; ++bit) *out++ = letters[state >> bit & 1];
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
