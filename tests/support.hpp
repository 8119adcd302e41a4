// Oracles and stand-ins that the library's tests share.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "gray/simd.hpp"
#include "gray/spelling.hpp"
#include "gray/writer.hpp"

namespace gray::testing {

/// The reflected code by its definition, bit by bit: bit b is a square wave, set in the middle half
/// of every 2^(b+2) ranks. No contestant works this way.
inline State square_wave_state(Rank rank, int n) {
  State state = 0;
  for (int bit = 0; bit < n; ++bit) {
    const Rank quarter = rank % state_count(n) / state_count(bit) % 4;
    if (quarter == 1 || quarter == 2) state += State{1} << bit;
  }
  return state;
}

inline std::string letters_of(State state, Spelling spelling) {
  std::string line;
  for (int bit = 0; bit < spelling.n; ++bit, state /= 2) {
    const char letter = (spelling.format == Format::ox ? "OX" : "01")[state % 2];
    line.insert(spelling.order == Order::msb ? line.begin() : line.end(), letter);
  }
  return line + '\n';
}

/// Runs the body on every SIMD target of this CPU, or just once if the contestant uses none.
template <class Body>
void on_each_target(bool uses_simd, Body body) {
  for (const std::string& target : simd_targets()) {
    SCOPED_TRACE(target);
    force_simd_target(target);
    ASSERT_EQ(simd_target(), target);
    body();
    if (!uses_simd) break;
  }
  force_simd_target(simd_targets().front());
}

class StringWriter final : public Writer {
 public:
  explicit StringWriter(std::size_t room = 65536) : room_(room) {}

  std::span<char> acquire(std::size_t /*wanted*/) override { return room_; }
  void commit(std::size_t used) override { text.append(room_.data(), used); }
  void finish() override { finished = true; }

  std::string text;
  bool finished = false;

 private:
  std::vector<char> room_;
};

/// For tests that take a place in one of the lists as their parameter, and its name as theirs.
template <auto List>
auto places_in() {
  return ::testing::Range(std::size_t{0}, List().size());
}
template <auto List>
std::string name_in(const ::testing::TestParamInfo<std::size_t>& info) {
  return std::string(List()[info.param].name);
}

}  // namespace gray::testing
