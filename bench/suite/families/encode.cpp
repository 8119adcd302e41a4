// encode/<encoder>/n:N: a fixed number of N-bit states to text, in a 16 KiB buffer.
#include <fmt/format.h>

#include "gray/core.hpp"
#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "suite/family.hpp"

namespace gray::suite {
namespace {

constexpr Rank lines = 1 << 16;
constexpr std::size_t buffer_bytes = 16 * kib;

void expect_text(int n, std::span<const State> states, std::string_view text) {
  std::string expected(states.size() * (n + 1), '\n');
  char* line = expected.data();
  for (const State state : states) {
    for (int bit = 0; bit < n; ++bit) line[n - 1 - bit] = "OX"[state >> bit & 1];
    line += n + 1;
  }
  if (text != expected) {
    throw Error(fmt::format("wrong result in the lines from {} on", spell(states[0], {n})));
  }
}

// A step is a line. The states come from two thirds of the way round, where the high bits are
// mixed. A short walk goes round again.
class Encoding : public Work {
 public:
  Encoding(const Encoder* encoder, int n)
      : spelling_{n},
        first_(state_count(n) * 2 / 3 / lines * lines),
        batch_(buffer_bytes / spelling_.line_bytes() / run_lines * run_lines) {
    for (Rank i = 0; i < lines; ++i) {
      states_.push_back(encode(static_cast<State>(first_ + i) & state_mask(n)));
    }
    if (encoder->from_ranks != nullptr) {
      from_ranks_ = encoder->from_ranks(spelling_, 0);
    } else {
      from_states_ = encoder->from_states(spelling_);
    }
  }

  void prepare(Ranks /*steps*/) override { buffer_.fill('?'); }

  void run(Ranks steps, Stopwatch& /*watch*/) {
    for (Rank done = steps.first; done < steps.end; done += batch_) {
      latest_ = std::span(states_).subspan(done, std::min(batch_, steps.end - done));
      const Ranks ranks{first_ + done, first_ + done + latest_.size()};
      end_ =
          from_ranks_ ? from_ranks_(ranks, buffer_.data()) : from_states_(latest_, buffer_.data());
      keep(buffer_.data());
    }
  }

  void check(Ranks /*steps*/) override {
    expect_text(spelling_.n, latest_, {buffer_.data(), end_});
  }

  Rank batch() const { return batch_; }

 private:
  alignas(64) std::array<char, buffer_bytes> buffer_{};
  Spelling spelling_;
  Rank first_;
  Rank batch_;
  std::vector<State> states_;
  StateEncoder from_states_;
  RankEncoder from_ranks_;
  std::span<const State> latest_;  // what the buffer holds, up to end_
  const char* end_ = nullptr;
};

void verify_encoder(const Encoder& encoder, int n) {
  Repeating<Encoding> work(&encoder, n);
  for (Rank first = 0; first < lines; first += work.batch()) {
    time_once(work, {first, std::min(first + work.batch(), lines)});
  }
}

}  // namespace

Family encode_family(const Settings& settings) {
  Family family{
      .name = "encode",
      .title = "Encoders",
      .lead = "Each spells states as lines of O and X, into a buffer in the L1 cache.",
      .chart = "encoders",
      // Encoders run to 32, but 30 is the size that the other jobs share.
      .jobs = {{"encode", "Turn states into text", "encode/{contestant}/n:{n}", "limit/store_l1",
                Billing::overview, 30}},
      .contestants = contestants_from(settings.encoders),
      .curves = {{"widths",
                  "Encoders at each width",
                  Curve::Kind::rate_by_size,
                  "n, the letters in a line",
                  {"encode"}}},
      .ratios = {{"encode/simd", "encode/per_char"},
                 {"encode/fused", "limit/store_l1", /*also_at_worst=*/true}},
  };
  const std::vector all{8, 12, 15, 16, 20, 24, 28, 30, 31, 32};
  for (const Encoder& encoder : settings.encoders) {
    for (const Size& size : settings.sizes_or({all, all, {8, 16, 24, 30}})) {
      const int n = size.n;
      family.rows.push_back({
          .name = fmt::format("encode/{}/n:{}", encoder.name, n),
          .n = n,
          .items = lines,
          .bytes = lines * (n + 1),
          .label = simd_label(encoder.uses_simd),
          .plans = size.plans,
          // Which letters come up decides how well branches are predicted, and differs by slice.
          .slicing = {.steps = lines, .least = 4096, .kinds = Kinds::ones},
          .verify = [&encoder, n] { verify_encoder(encoder, n); },
          .start = starter<Encoding>(&encoder, n),
      });
    }
  }
  return family;
}

}  // namespace gray::suite
