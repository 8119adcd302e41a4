// lut: a table gives the eight letters of each byte, so a line is at most four loads and stores.
// The table takes 2 KiB.
#include <cstring>

#include "encoders/overhang.hpp"
#include "gray/encoder.hpp"

namespace gray {
namespace {

class LutEncoder {
 public:
  explicit LutEncoder(Spelling spelling) : spelling_(spelling) {
    for (State byte = 0; byte < 256; ++byte) {
      spell(byte, {8, spelling.format, spelling.order}).copy(letters_[byte].data(), 8);
    }
  }

  char* operator()(std::span<const State> states, char* out) const {
    return without_overhang(states, spelling_.line_bytes(), out, [this](auto some, char* to) {
      spelling_.order == Order::msb ? by_width<Order::msb>(some, to)
                                    : by_width<Order::lsb>(some, to);
    });
  }

 private:
  template <Order First>
  void by_width(std::span<const State> states, char* out) const {
    if (spelling_.n <= 8) return lines<First, 1>(states, out);
    if (spelling_.n <= 16) return lines<First, 2>(states, out);
    if (spelling_.n <= 24) return lines<First, 3>(states, out);
    lines<First, 4>(states, out);
  }

  template <Order First, int Bytes>
  void lines(std::span<const State> states, char* out) const {
    const int n = spelling_.n;
    for (State state : states) {
      if (First == Order::msb) state <<= max_bits - n;
      for (int i = 0; i < Bytes; ++i) {
        const int shift = First == Order::msb ? 24 - 8 * i : 8 * i;
        std::memcpy(out + 8 * i, letters_[state >> shift & 0xFF].data(), 8);
      }
      out[n] = '\n';
      out += n + 1;
    }
  }

  Spelling spelling_;
  std::array<std::array<char, 8>, 256> letters_{};
};

}  // namespace

extern const Encoder lut_encoder{
    .name = "lut",
    .summary = "a table of the eight letters of each byte",
    .from_states = [](Spelling spelling) -> StateEncoder { return LutEncoder(spelling); },
};

}  // namespace gray
