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

/// The instruction sets that loops in lanes are built for. Each has all that those before it have.
enum class LaneTarget { baseline, avx2, avx512, avx512_popcount };

/// The best of them within the target in use.
LaneTarget lane_target();

/// Uses that target, in any letter case, for encoders made and walks begun from now on.
void force_simd_target(std::string_view name);

}  // namespace gray
