// Short proofs that a maze has no walk. Each gives its proof in words, or nothing.
#pragma once

#include <string>

#include "problems/solver/deadline.hpp"
#include "problems/solver/maze.hpp"

namespace gray::solver {

using Obstacle = std::optional<std::string>;

/// Too few states, or the wrong numbers of even and odd ones.
Obstacle find_miscount(const Maze& maze);

/// A state with too few free neighbours. One that can only be last is made the maze's end.
Obstacle find_dead_end(Maze& maze);

/// A part that cannot be reached, or that the walk could enter through one state and never leave.
Obstacle find_bottleneck(const Maze& maze, Deadline& deadline);

}  // namespace gray::solver
