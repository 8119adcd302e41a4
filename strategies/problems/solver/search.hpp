// The search for a walk around forbidden states. It is exhaustive, given the time.
//
// It keeps a cover and joins its loops. If several remain, it forces an edge that leaves one,
// repairs the cover and joins again. If that leads to a contradiction, it bans the edge instead.
#pragma once

#include "problems/solver/loops.hpp"
#include "problems/solver/obstacles.hpp"

namespace gray::solver {

class Search {
 public:
  /// The maze must have passed find_miscount and find_dead_end.
  Search(const Maze& maze, Deadline& deadline);

  /// Says why there is no walk; if it says nothing, cover() is one. Throws TimeIsUp.
  Obstacle run();
  const Cover& cover() const { return cover_; }

 private:
  struct Guess {
    Edge edge;
    std::size_t changes_before;
  };

  Obstacle begin();
  bool decide(Edge edge, bool use);
  bool guess(std::span<const WayOut> ways);
  bool backtrack();
  void restart();

  const Maze& maze_;
  Deadline& deadline_;
  Random random_;
  Constraints constraints_{maze_, deadline_};
  Cover cover_{maze_, constraints_, deadline_, random_};
  Loops loops_{maze_, constraints_, cover_, deadline_, random_};
  std::vector<Guess> guesses_;  // forced on trial, and not yet refuted
  std::uint64_t refuted_ = 0;   // since the last restart
  std::uint64_t restarts_ = 0;
};

}  // namespace gray::solver
