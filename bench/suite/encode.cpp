// encode/<encoder>/n:N: a fixed number of N-bit states to text, in a 16 KiB buffer.
#include <fmt/format.h>

#include "gray/core.hpp"
#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "suite/row.hpp"

namespace gray::suite {
namespace {

constexpr Rank lines = 1 << 16;
constexpr std::size_t buffer_bytes = 16 * kib;

// The states come from two thirds of the way round, where the high bits are mixed. A short walk
// goes round again.
class Workload {
 public:
  Workload(const Encoder& encoder, int n)
      : spelling_{n},
        first_(state_count(n) * 2 / 3 / lines * lines),
        batch_(buffer_bytes / spelling_.line_bytes() / run_lines * run_lines) {
    for (Rank i = 0; i < lines; ++i) {
      states_.push_back(encode(static_cast<State>(first_ + i) & state_mask(n)));
    }
    if (encoder.from_ranks != nullptr) {
      from_ranks_ = encoder.from_ranks(spelling_, 0);
    } else {
      from_states_ = encoder.from_states(spelling_);
    }
  }

  /// Calls `consume(states, text)` for each buffer.
  template <class Consume>
  void run(Consume consume) {
    for (Rank done = 0; done < lines; done += batch_) {
      const auto states = std::span(states_).subspan(done, std::min(batch_, lines - done));
      const Ranks ranks{first_ + done, first_ + done + states.size()};
      const char* const end =
          from_ranks_ ? from_ranks_(ranks, buffer_.data()) : from_states_(states, buffer_.data());
      consume(states, std::string_view(buffer_.data(), end));
    }
  }

 private:
  alignas(64) std::array<char, buffer_bytes> buffer_{};
  Spelling spelling_;
  Rank first_;
  Rank batch_;
  std::vector<State> states_;
  StateEncoder from_states_;
  RankEncoder from_ranks_;
};

void verify_encoder(const Encoder& encoder, int n) {
  Workload(encoder, n).run([n](std::span<const State> states, std::string_view text) {
    std::string expected(states.size() * (n + 1), '\n');
    char* line = expected.data();
    for (const State state : states) {
      for (int bit = 0; bit < n; ++bit) line[n - 1 - bit] = "OX"[state >> bit & 1];
      line += n + 1;
    }
    if (text != expected) {
      throw Error(fmt::format("wrong result in the lines from {} on", spell(states[0], {n})));
    }
  });
}

void time_encoder(benchmark::State& state, const Encoder& encoder, int n) {
  Workload workload(encoder, n);
  while (state.KeepRunning()) {
    workload.run(
        [](std::span<const State> /*states*/, std::string_view text) { keep(text.data()); });
  }
}

}  // namespace

void add_encode_rows(const Settings& settings, Rows& rows) {
  for (const Encoder& encoder : settings.encoders) {
    for (const int n : settings.sizes_or({8, 12, 15, 16, 20, 24, 28, 30, 31, 32})) {
      rows.push_back({
          .name = fmt::format("encode/{}/n:{}", encoder.name, n),
          .n = n,
          .items = lines,
          .bytes = lines * (n + 1),
          .label = simd_label(encoder.uses_simd),
          .verify = [&encoder, n] { verify_encoder(encoder, n); },
          .time = [&encoder, n](benchmark::State& state) { time_encoder(state, encoder, n); },
      });
    }
  }
}

}  // namespace gray::suite
