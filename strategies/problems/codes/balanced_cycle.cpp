// Writes a balanced cycle: its flips are turned into states, a block at a time, for a Printer.
#include <array>

#include "gray/codes.hpp"
#include "gray/printer.hpp"
#include "problems/codes/ranks.hpp"

namespace gray {
namespace {

Emission checked(Emission job) {
  require_bits(job.spelling.n);
  require_within_cycle(job.ranks, state_count(job.spelling.n));
  if (job.start > state_mask(job.spelling.n)) {
    throw Error(fmt::format("the start has more than {} bits", job.spelling.n));
  }
  if (job.strategy != nullptr) {
    throw Error("strategies make the reflected code, so a balanced one takes none");
  }
  if (!job.spelling.has_letters()) {
    job.encoder = nullptr;
  } else if (job.encoder == nullptr) {
    job.encoder = &find_named(encoders(), "simd", "encoder");
  }
  job.threads = 1;
  return job;
}

class BalancedCycle final : public CycleText {
 public:
  explicit BalancedCycle(const Emission& job)
      : job_(checked(job)),
        printer_(job_.spelling, job_.encoder),
        flips_(balanced_flips(job_.spelling.n)),
        bytes_(count_bytes()) {}

  Emission methods() const override { return job_; }
  std::uint64_t bytes() const override { return bytes_; }

  void emit(Writer& writer, std::atomic<Rank>* lines_done) const override {
    for_blocks([&](Printer& printer, std::span<const State> states) {
      printer.print(states, writer);
      if (lines_done != nullptr) *lines_done += states.size();
    });
    writer.finish();
  }

 private:
  template <class Print>
  void for_blocks(Print print) const {
    const auto flip_before = [this](Rank rank) { return rank == 0 ? 0 : 1U << flips_[rank - 1]; };
    State state = job_.start;
    for (Rank rank = 0; rank < job_.ranks.first; ++rank) state ^= flip_before(rank);
    Printer printer = printer_;
    if (job_.ranks.first != 0) printer.follow(state);

    std::array<State, block_states> block{};
    for (Rank rank = job_.ranks.first; rank < job_.ranks.end;) {
      const auto states = std::span(block).first(std::min(block_states, job_.ranks.end - rank));
      for (State& next : states) next = state ^= flip_before(rank++);
      print(printer, states);
    }
  }

  // Numbers vary in length, so they are printed once to be measured.
  std::uint64_t count_bytes() const {
    const Spelling spelling = job_.spelling;
    if (spelling.has_letters() || spelling.format == Format::u32) {
      return job_.ranks.size() * spelling.line_bytes();
    }
    std::vector<char> scratch(block_states * spelling.line_bytes());
    std::uint64_t bytes = 0;
    for_blocks([&](Printer& printer, std::span<const State> states) {
      bytes += printer.print(states, scratch.data()) - scratch.data();
    });
    return bytes;
  }

  Emission job_;
  Printer printer_;
  std::vector<std::uint8_t> flips_;
  std::uint64_t bytes_;
};

}  // namespace

std::unique_ptr<CycleText> balanced_cycle(const Emission& job) {
  return std::make_unique<BalancedCycle>(job);
}

}  // namespace gray
