// The reflected walk is its own mirror image but for the top bit, so any stretch about its middle
// ends one flip from where it began. That stretch is an ordinary Emission, and as fast as any
// other. Only the closing line is made here.
#include "gray/checker.hpp"
#include "gray/codes.hpp"
#include "gray/core.hpp"
#include "gray/printer.hpp"
#include "problems/codes/ranks.hpp"

namespace gray {
namespace {

// Puts a last line after all that is written through it.
class Closing final : public Writer {
 public:
  Closing(Writer& writer, std::string_view line) : writer_(writer), line_(line) {}

  std::span<char> acquire(std::size_t wanted) override { return writer_.acquire(wanted); }
  void commit(std::size_t used) override { writer_.commit(used); }
  void append(std::span<const char> bytes) override { writer_.append(bytes); }
  void finish() override {
    writer_.append(line_);
    writer_.finish();
  }

 private:
  Writer& writer_;
  std::string_view line_;
};

std::string closing_line(Spelling spelling, State start) {
  Printer printer(spelling);
  printer.follow(start ^ State{1} << (spelling.n - 1));
  std::string line(spelling.line_bytes(), '\0');
  line.resize(printer.print({&start, 1}, line.data()) - line.data());
  return line;
}

class ReflectedCycle final : public CycleText {
 public:
  ReflectedCycle(const Emission& job, Rank length) : stretch_(job) {
    const Rank skipped = (state_count(job.spelling.n) - length) / 2;
    if (skipped != 0) {
      const Rank end = std::min(job.ranks.end, length);
      // The start has no flip.
      const Rank first_line = job.spelling.format == Format::flips ? 1 : 0;
      const Rank first = std::min(std::max(job.ranks.first, first_line), end);
      stretch_.ranks = {skipped + first, skipped + end};
      stretch_.start ^= encode(static_cast<State>(skipped));
      if (job.strategy != nullptr && !job.strategy->can_seek) {
        throw Error(fmt::format("strategy {} cannot seek, so it makes no shorter cycle",
                                job.strategy->name));
      }
      const bool closes = job.ranks.first <= length && length < job.ranks.end;
      if (closes) closing_ = closing_line(job.spelling, job.start);
    }
    stretch_ = resolve(stretch_);
  }

  Emission methods() const override { return stretch_; }
  void choose_threads(const WriterKind& writer, const Destination& to) override {
    stretch_.threads = best_threads(stretch_, writer, to);
  }
  std::uint64_t bytes() const override { return stretch_.bytes() + closing_.size(); }

  void emit(Writer& writer, std::atomic<Rank>* lines_done) const override {
    if (closing_.empty()) return gray::emit(stretch_, writer, lines_done);
    Closing closing(writer, closing_);
    gray::emit(stretch_, closing, lines_done);
  }

 private:
  Emission stretch_;
  std::string closing_;
};

}  // namespace

std::unique_ptr<CycleText> reflected_cycle(const Emission& job, Rank length) {
  require_cycle_length(job.spelling.n, length);
  require_within_cycle(job.ranks, length);
  return std::make_unique<ReflectedCycle>(job, length);
}

}  // namespace gray
