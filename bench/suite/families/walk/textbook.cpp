// Nothing here is unrolled or tuned. Each loop hands its states, one by one, to an Output.
#include "suite/families/walk/textbook.hpp"

#include <bit>
#include <vector>

#include "gray/core.hpp"

namespace gray {
// CMakeLists.txt builds textbook_xor.cpp in two ways, which define one of these each.
extern const Strategy textbook_xor_strategy;
extern const Strategy textbook_xor_native_strategy;
}  // namespace gray

namespace gray::suite {
namespace {

class Output {
 public:
  Output(int n, Sink& sink) : sink_(sink), size_(block_size(n)), block_(sink.block()) {}

  void put(State state) {
    block_[count_++] = state;
    if (count_ != size_) return;
    sink_.push(size_);
    block_ = sink_.block();
    count_ = 0;
  }

 private:
  Sink& sink_;
  std::size_t size_;
  State* block_;
  std::size_t count_ = 0;
};

void reflect(int bits, State& state, Output& out) {
  if (bits == 0) return out.put(state);
  reflect(bits - 1, state, out);
  state ^= State{1} << (bits - 1);
  reflect(bits - 1, state, out);
}

// The whole walk is one call of reflect(). Any other range is split into aligned runs of 2^bits
// ranks, with one call for each.
void walk_by_reflection(int n, Ranks ranks, Sink& sink) {
  Output out(n, sink);
  for (Rank rank = ranks.first; rank != ranks.end;) {
    int bits = n;
    while (rank % state_count(bits) != 0 || state_count(bits) > ranks.end - rank) --bits;
    State state = encode(static_cast<State>(rank));
    reflect(bits, state, out);
    rank += state_count(bits);
  }
}

void walk_by_ruler(int n, Ranks ranks, Sink& sink) {
  Output out(n, sink);
  State state = encode(static_cast<State>(ranks.first));
  out.put(state);
  for (Rank step = ranks.first + 1; step < ranks.end; ++step) {
    state ^= State{1} << std::countr_zero(step);
    out.put(state);
  }
}

// It never has to back up, so the recursion is as deep as the walk is long.
void search(int n, State state, std::vector<bool>& visited, Output& out) {
  visited[state] = true;
  out.put(state);
  for (int bit = 0; bit < n; ++bit) {
    const State next = state ^ State { 1 } << bit;
    if (!visited[next]) search(n, next, visited, out);
  }
}

void walk_by_search(int n, Ranks /*ranks*/, Sink& sink) {
  Output out(n, sink);
  std::vector<bool> visited(state_count(n));
  search(n, 0, visited, out);
}

}  // namespace

std::span<const Textbook> textbook_walks() {
  static const Textbook list[]{
      {textbook_xor_strategy},
      {textbook_xor_native_strategy},
      {{.name = "textbook_reflect",
        .summary = "the recursion as books print it, with a call for each state",
        .walk = walk_by_reflection,
        .can_seek = true}},
      {{.name = "textbook_ruler",
        .summary = "the plain loop that counts each step's trailing zeros",
        .walk = walk_by_ruler,
        .can_seek = true}},
      {{.name = "textbook_dfs",
        .summary = "recursive search, which overflows an 8 MiB stack beyond n=16",
        .walk = walk_by_search},
       16},
  };
  return list;
}

}  // namespace gray::suite
