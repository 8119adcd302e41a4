#include "gray/printer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "encoders/choice.hpp"
#include "encoders/flips.hpp"
#include "gray/error.hpp"

namespace gray {
namespace {

char* encode_u32(std::span<const State> states, char* out) {
  static_assert(std::endian::native == std::endian::little);
  std::memcpy(out, states.data(), states.size_bytes());
  return out + states.size_bytes();
}

}  // namespace

Printer::Printer(Spelling spelling, const Encoder* encoder) : spelling_(spelling) {
  require_bits(spelling.n);
  if (encoder == nullptr || !encoder->writes(spelling)) encoder = best_from_states(spelling);
  if (encoder == nullptr) return;
  if (encoder->from_states == nullptr) {
    throw Error(std::string(encoder->name) + " works from ranks, and cannot print given states");
  }
  encode_ = encoder->from_states(spelling);
}

char* Printer::print(std::span<const State> states, char* out) {
  if (states.empty()) return out;
  if (encode_) return encode_(states, out);
  if (spelling_.format == Format::u32) return encode_u32(states, out);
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
