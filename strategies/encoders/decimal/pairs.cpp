// pairs: the usual hand-made routine. Count the digits, then write them from the right, two for
// each division by 100. The table takes 200 bytes.
#include "encoders/decimal/digits.hpp"
#include "gray/encoder.hpp"

namespace gray {
namespace {

constexpr auto pairs = [] {
  std::array<std::array<char, 2>, 100> table{};
  for (int i = 0; i < 100; ++i) {
    table[i] = {static_cast<char>('0' + i / 10), static_cast<char>('0' + i % 10)};
  }
  return table;
}();

char* encode_in_pairs(std::span<const State> states, char* out) {
  for (State state : states) {
    char* const newline = out + digit_count(state);
    for (char* at = newline; state >= 10; state /= 100) {
      at -= 2;
      std::memcpy(at, pairs[state % 100].data(), 2);
    }
    if ((newline - out) % 2 != 0) *out = static_cast<char>('0' + state);
    *newline = '\n';
    out = newline + 1;
  }
  return out;
}

}  // namespace

extern const Encoder pairs_decimal{
    .name = "pairs",
    .summary = "a table of digit pairs, from the right",
    .from_states = [](Spelling /*spelling*/) -> StateEncoder { return encode_in_pairs; },
    .format = Format::dec,
};

}  // namespace gray
