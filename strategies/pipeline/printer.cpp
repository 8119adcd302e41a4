#include "gray/printer.hpp"

#include <algorithm>
#include <utility>

#include "encoders/numbers.hpp"
#include "gray/error.hpp"

namespace gray {

Printer::Printer(Spelling spelling, const Encoder* encoder) : spelling_(spelling) {
  require_bits(spelling.n);
  if (!spelling.has_letters()) return;
  if (encoder == nullptr) encoder = &find_named(encoders(), "simd", "encoder");
  if (encoder->from_states == nullptr) {
    throw Error(std::string(encoder->name) + " works from ranks, and cannot print given states");
  }
  letters_ = encoder->from_states(spelling);
}

char* Printer::print(std::span<const State> states, char* out) {
  if (spelling_.has_letters()) return letters_(states, out);
  if (spelling_.format == Format::dec) return encode_dec(states, out);
  if (spelling_.format == Format::u32) return encode_u32(states, out);
  if (states.empty()) return out;
  const std::optional<State> before = std::exchange(previous_, states.back());
  return before ? encode_flips(*before, states, out)
                : encode_flips(states.front(), states.subspan(1), out);
}

void Printer::print(std::span<const State> states, Writer& writer) {
  const std::size_t line_bytes = spelling_.line_bytes();
  while (!states.empty()) {
    const std::span<char> room = writer.acquire(line_bytes);
    const std::size_t lines = std::min(states.size(), room.size() / line_bytes);
    writer.commit(print(states.first(lines), room.data()) - room.data());
    states = states.subspan(lines);
  }
}

}  // namespace gray
