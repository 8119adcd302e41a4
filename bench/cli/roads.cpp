// gray roads: Anti-Theft Road Planning (Codeforces 1673F), as its interactive judge runs it.
#include "gray/roads.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>

#include "commands.hpp"
#include "gray/error.hpp"
#include "gray/spelling.hpp"
#include "judge.hpp"
#include "output.hpp"

namespace gray::cli {
namespace {

void print_totals(int side) {
  print(fmt::format("binary {}\ngray {}\ninterleaved {}\n",
                    RoadPlan(side, Labelling::binary).total_length(),
                    RoadPlan(side, Labelling::gray).total_length(),
                    RoadPlan(side, Labelling::interleaved).total_length()));
}

// print() keeps no buffer, so every answer is flushed.
void play() {
  Judge judge;
  const RoadPlan plan(static_cast<int>(judge.read("the grid's side n", 2, max_grid_side)));
  const std::uint64_t thefts = judge.read("the number of thefts k", 0, 1024);
  for (const auto& line : plan.roads()) print(fmt::format("{}\n", fmt::join(line, " ")));

  Building thief;
  for (std::uint64_t theft = 1; theft <= thefts; ++theft) {
    const std::string what = fmt::format("the XOR for theft {} of {}", theft, thefts);
    const auto walked =
        static_cast<std::uint32_t>(judge.read(what, 0, std::numeric_limits<std::uint32_t>::max()));
    const std::optional<Building> reached = plan.destination(thief, walked);
    if (!reached) {
      throw Error(fmt::format("{} is {}, which no route from row {}, column {} gives", what, walked,
                              thief.row + 1, thief.column + 1));
    }
    thief = *reached;
    print(fmt::format("{} {}\n", thief.row + 1, thief.column + 1));
  }
}

Exit run(const Arguments& arguments) {
  if (arguments.has("--totals")) {
    print_totals(
        static_cast<int>(parse_number(arguments["--totals"], "--totals", 2, max_grid_side)));
  } else {
    play();
  }
  return Exit::done;
}

}  // namespace

Command roads_command() {
  return {
      "roads",
      "Anti-Theft Road Planning: lay the roads, then track the thief",
      {{"--totals", "Instead, print the total road length of three labellings of an N x N grid",
        "N"}},
      run,
      {"gray roads --totals 32"},
  };
}

}  // namespace gray::cli
