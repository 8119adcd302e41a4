#include "encoders/numbers.hpp"

#include <fmt/compile.h>

#include <bit>
#include <cstring>

namespace gray {

char* encode_dec(std::span<const State> states, char* out) {
  for (const State state : states) {
    out = fmt::format_to(out, FMT_COMPILE("{}"), state);
    *out++ = '\n';
  }
  return out;
}

char* encode_u32(std::span<const State> states, char* out) {
  static_assert(std::endian::native == std::endian::little);
  if (!states.empty()) std::memcpy(out, states.data(), states.size_bytes());
  return out + states.size_bytes();
}

char* encode_flips(State previous, std::span<const State> states, char* out) {
  for (const State state : states) {
    const int bit = std::countr_zero(state ^ previous);
    if (bit >= 10) *out++ = static_cast<char>('0' + bit / 10);
    *out++ = static_cast<char>('0' + (bit < 10 ? bit : bit % 10));
    *out++ = '\n';
    previous = state;
  }
  return out;
}

}  // namespace gray
