// Which encoder a format gets when none is named. Null where it has none of that kind.
#pragma once

#include "gray/encoder.hpp"

namespace gray {

const Encoder* best_from_states(Spelling spelling);
const Encoder* best_from_ranks(Spelling spelling);

}  // namespace gray
