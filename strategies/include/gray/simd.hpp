// Which instruction set the SIMD kernels run on. The best that the CPU has, unless one is forced.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gray {

/// The targets that are both compiled in and supported by this CPU, best first.
std::vector<std::string> simd_targets();

/// The target in use, as reported by a kernel that was dispatched to it.
std::string simd_target();

/// Uses that target, in any letter case, for encoders made and walks begun from now on.
void force_simd_target(std::string_view name);

}  // namespace gray
