// dfs as a strategy: the search of dfs.hpp, paused after each block so that it streams.
#include "walks/dfs.hpp"

namespace gray {
namespace {

void walk_dfs(int n, Ranks ranks, Sink& sink) {
  DepthFirstSearch search(n);
  for_each_block(n, ranks, sink, [&search](State /*rank*/, std::span<State> block) {
    if (!search.extend(block)) throw Error("dfs found no closed walk");
  });
}

}  // namespace

extern const Strategy dfs_strategy{
    .name = "dfs",
    .summary = "depth-first search with a visited bitmap and an explicit stack",
    .walk = walk_dfs,
    .memory = [](int /*n*/, Ranks ranks) { return ranks.end + ranks.end / 8; },
};

}  // namespace gray
