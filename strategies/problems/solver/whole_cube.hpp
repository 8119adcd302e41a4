// Walks with nothing forbidden. They are built, not searched for, and stream in constant memory.
#pragma once

#include "gray/solve.hpp"

namespace gray::solver {

/// An end, if there is one, must differ from the start in an odd number of bits.
void walk_whole_cube(int n, const Rules& rules, const WalkConsumer& consume);

}  // namespace gray::solver
