// The one large array behind the `table` rows and `limit/store_ram`.
#pragma once

#include <span>

#include "gray/state.hpp"

namespace gray::suite {

/// Room for that many states, on pages already touched. It lasts until a larger one is asked for.
std::span<State> shared_table(Rank states);

}  // namespace gray::suite
