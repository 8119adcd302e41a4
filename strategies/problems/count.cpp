// Counting walks. A cube of up to 5 bits has at most 32 states, so a set of states is one word, and
// the search keeps its whole position in registers: undoing a move is returning.
#include "gray/count.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <vector>

#include "gray/error.hpp"
#include "gray/state.hpp"
#include "gray/threads.hpp"

namespace gray {
namespace {

using Set = std::uint32_t;

constexpr Set only(State state) { return Set{1} << state; }
constexpr State first_of(Set set) { return std::countr_zero(set); }

struct Cube {
  explicit Cube(int n) : all(static_cast<Set>(state_count(1 << n) - 1)) {
    for (State state = 0; state < state_count(n); ++state) {
      for (int bit = 0; bit < n; ++bit) neighbours[state] |= only(state ^ (1U << bit));
    }
  }

  Set all;
  std::array<Set, 32> neighbours{};
};

// Tries every move, and learns only at the last state whether the walk can end there.
void search_plainly(const Cube& cube, Set ends, State head, Set free, WalkCount& count) {
  ++count.nodes;
  if (free == 0) count.walks += ends >> head & 1;
  for (Set moves = cube.neighbours[head] & free; moves != 0; moves &= moves - 1) {
    search_plainly(cube, ends, first_of(moves), free ^ only(first_of(moves)), count);
  }
}

// For all states at once, how many neighbours the walk has yet to enter: word i holds bit i.
struct Degrees {
  Set ones, twos, fours;

  void lower(Set states) {
    ones ^= states;
    twos ^= states & ones;
    fours ^= states & ones & twos;
  }
  Set below_two() const { return ~(twos | fours); }
};

struct Position {
  State head;
  State flipped;  // the bits that have flipped so far
  Set free;       // neither visited nor the end
  Degrees degrees;

  void move(const Cube& cube, State to) {
    head = to;
    flipped |= to;
    free ^= only(to);
    degrees.lower(cube.neighbours[to]);
  }
};

// Counts the walks from 0 to one end. Knowing the end, every other state needs a way in and a way
// out, which is what prunes.
class PrunedSearch {
 public:
  PrunedSearch(int n, State end, bool symmetric) : cube_(n), end_(end) {
    const auto where_n_has = [n](int bit) { return n & bit ? ~Set{0} : Set{0}; };
    start_ = {0, 0, cube_.all ^ only(end), {where_n_has(1), where_n_has(2), where_n_has(4)}};
    start_.move(cube_, 0);
    // Renaming bits within the end, or outside it, maps walks to walks. So of the bits that have
    // never flipped, only the lowest of each kind need be tried.
    for (State flipped = 0; flipped < state_count(n); ++flipped) {
      const State inside = ~flipped & end;
      const State outside = ~flipped & ~end;
      const State usable = flipped | (inside & -inside) | (outside & -outside);
      for (State state = 0; state < state_count(n); ++state) {
        if (!symmetric || (state & ~usable) == 0) reach_[flipped] |= only(state);
      }
    }
  }

  WalkCount count() const { return count_from(start_); }

  // The first moves are made breadth first, until there are enough positions to share out.
  WalkCount count_in_parallel() const {
    const int threads = available_threads();
    const std::size_t enough = std::size_t{64} * threads;
    std::vector<Position> positions{start_};
    std::size_t opened = 0;
    while (opened < positions.size() && positions[opened].free != 0 &&
           positions.size() - opened < enough) {
      const Position from = positions[opened++];
      for (Set moves = moves_from(from); moves != 0; moves &= moves - 1) {
        positions.emplace_back(from).move(cube_, first_of(moves));
      }
    }
    std::uint64_t walks = 0;
    std::uint64_t nodes = opened;
    Dealer dealer(positions.size() - opened);
    const Team team;
#pragma omp parallel num_threads(threads) reduction(+ : walks, nodes)
    {
      team.spread();
      while (const auto number = dealer.next()) {
        const WalkCount part = count_from(positions[opened + *number]);
        walks += part.walks;
        nodes += part.nodes;
      }
    }
    return {walks, nodes};
  }

 private:
  Set moves_from(const Position& at) const {
    if ((cube_.neighbours[end_] & at.free) == 0) return 0;
    const Set moves = cube_.neighbours[at.head] & at.free;
    const Set urgent = moves & at.degrees.below_two();  // to be entered now, or never left
    if ((urgent & (urgent - 1)) != 0) return 0;
    return (urgent != 0 ? urgent : moves) & reach_[at.flipped];
  }

  // Most positions have one move, so the last move of each is a turn of the loop and not a call.
  WalkCount count_from(Position at) const {
    WalkCount count{.nodes = 1};
    for (Set moves = moves_from(at); moves != 0; moves = moves_from(at), ++count.nodes) {
      for (; (moves & (moves - 1)) != 0; moves &= moves - 1) {
        Position branch = at;
        branch.move(cube_, first_of(moves));
        const WalkCount part = count_from(branch);
        count.walks += part.walks;
        count.nodes += part.nodes;
      }
      at.move(cube_, first_of(moves));
    }
    count.walks += at.free == 0 && (cube_.neighbours[end_] & only(at.head)) != 0;
    return count;
  }

  Cube cube_;
  State end_;
  Position start_{};
  std::array<Set, 32> reach_{};  // by the bits flipped so far: the states that a move may enter
};

constexpr std::array<SearchMethod, 4> methods{{
    {.name = "plain"},
    {.name = "pruning", .prunes = true},
    {.name = "symmetry", .prunes = true, .symmetric = true},
    {.name = "openmp", .prunes = true, .symmetric = true, .threaded = true},
}};

}  // namespace

std::span<const SearchMethod> search_methods() { return methods; }

WalkCount count_walks(int n, bool closed, const SearchMethod& method) {
  if (n < 1 || n > max_count_bits) {
    throw Error(fmt::format("N must be from 1 to {}, not {}{}", max_count_bits, n,
                            n < 1 ? "" : ": there are too many walks to count by search"));
  }
  WalkCount total;
  if (!method.prunes) {
    const Cube cube(n);
    search_plainly(cube, closed ? cube.neighbours[0] : cube.all, 0, cube.all ^ only(0), total);
    return total;
  }
  std::uint64_t renamings = 1;
  for (int k = 2; k <= n && method.symmetric; ++k) renamings *= k;
  // A walk makes an odd number of flips, and can close if it ends one flip from the start.
  for (State end = 1; end < state_count(n); ++end) {
    if (closed ? !std::has_single_bit(end) : std::popcount(end) % 2 == 0) continue;
    if (method.symmetric && !std::has_single_bit(end + 1)) continue;  // one end of each weight
    const PrunedSearch search(n, end, method.symmetric);
    const WalkCount part = method.threaded ? search.count_in_parallel() : search.count();
    total.walks += part.walks * renamings;
    total.nodes += part.nodes;
  }
  return total;
}

}  // namespace gray
