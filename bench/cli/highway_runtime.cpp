// Highway's shared library calibrates a timer as it loads, which takes three times as long as all
// the rest of `gray emit 1`. Debian has no static one to take only the parts in use. Those parts
// are these three functions: with them here, the linker leaves the library out.
//
// Each release of Highway has its own targets, so this is for 1.0.3 and earlier, on x86-64. Other
// builds, bench_gray and users of gray::gray link Highway as usual.
#include <hwy/highway.h>

#if HWY_ARCH_X86_64 && HWY_MAJOR == 1 && HWY_MINOR == 0 && HWY_PATCH <= 3 && \
    !(HWY_TARGETS & HWY_AVX3_DL)
#include <cpuid.h>

namespace hwy {
namespace {

std::int64_t forced_targets = 0;

bool has_f16c() {  // Clang's __builtin_cpu_supports does not know it
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  __cpuid(1, eax, ebx, ecx, edx);
  return (ecx & bit_F16C) != 0;
}

// The features are those that hwy/ops/set_macros-inl.h compiles each target with.
std::int64_t targets_of_cpu() {
  __builtin_cpu_init();
  const bool ssse3 = __builtin_cpu_supports("ssse3");
  const bool sse4 = ssse3 && __builtin_cpu_supports("sse4.1") && __builtin_cpu_supports("sse4.2") &&
                    __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") && has_f16c();
  const bool avx3 = avx2 && __builtin_cpu_supports("avx512f") &&
                    __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512bw");
  return HWY_BASELINE_SCALAR | (ssse3 ? HWY_SSSE3 : 0) | (sse4 ? HWY_SSE4 : 0) |
         (avx2 ? HWY_AVX2 : 0) | (avx3 ? HWY_AVX3 : 0);
}

}  // namespace

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

std::int64_t SupportedTargets() {
  static const std::int64_t of_cpu = targets_of_cpu();
  return forced_targets != 0 ? forced_targets : of_cpu;
}

void SetSupportedTargetsForTest(std::int64_t targets) {
  forced_targets = targets;
  GetChosenTarget().DeInit();
}

}  // namespace hwy
#endif
