// bench_gray with contestants that are wrong on purpose, each in one small way.
#include <array>

#include "gray/core.hpp"
#include "gray/error.hpp"
#include "suite/suite.hpp"

namespace gray {
namespace {

template <State (*StateAt)(State)>
void walk_by(int n, Ranks ranks, Sink& sink) {
  for_each_block(n, ranks, sink, [](State rank, std::span<State> block) {
    for (State& state : block) state = StateAt(rank++);
  });
}

State right(State rank) { return encode(rank); }
// Every state still appears once, so a sum or an XOR of them would not notice.
State swapped(State rank) { return encode(rank / 2 == 20'000 ? rank ^ 1 : rank); }

void stop_early(int n, Ranks ranks, Sink& sink) {
  walk_by<right>(n, {ranks.first, ranks.end - block_size(n)}, sink);
}

void store_nothing(int n, Ranks ranks, Sink& sink) {
  for_each_block(n, ranks, sink, [](State /*rank*/, std::span<State> /*block*/) {});
}

void fail_later(int n, Ranks ranks, Sink& sink) {
  static int calls = 0;
  if (++calls > 3) throw Error("it broke down");
  walk_by<right>(n, ranks, sink);
}

constexpr std::array wrong_strategies{
    Strategy{"right", "", walk_by<right>, true}, Strategy{"swapped", "", walk_by<swapped>, true},
    Strategy{"short", "", stop_early, true},     Strategy{"idle", "", store_nothing, true},
    Strategy{"flaky", "", fail_later, true},
};

StateEncoder backwards(Spelling spelling) {
  spelling.order = Order::lsb;
  return find_named(encoders(), "lut", "encoder").from_states(spelling);
}

constexpr std::array wrong_encoders{Encoder{"backwards", "", backwards}};

// Changes one byte of each loan, and so keeps the count right.
class Smudger final : public Writer {
 public:
  explicit Smudger(const Destination& to) : inner_(open_writer("write", to).writer) {}

  std::span<char> acquire(std::size_t wanted) override { return loan_ = inner_->acquire(wanted); }
  void commit(std::size_t used) override {
    loan_[0] = '?';
    inner_->commit(used);
  }
  void finish() override { inner_->finish(); }

 private:
  std::unique_ptr<Writer> inner_;
  std::span<char> loan_;
};

std::unique_ptr<Writer> open_smudger(const Destination& to, const WriterOptions& /*options*/) {
  return std::make_unique<Smudger>(to);
}

constexpr std::array wrong_writers{WriterKind{"smudge", "", open_smudger}};

}  // namespace
}  // namespace gray

int main(int argc, char** argv) {
  return gray::suite::run(argc, argv,
                          {gray::wrong_strategies, gray::wrong_encoders, gray::wrong_writers});
}
