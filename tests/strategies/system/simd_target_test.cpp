#include <cstdio>

#include "gray/error.hpp"
#include "support.hpp"

namespace gray::testing {
namespace {

TEST(SimdTarget, IsTheBestUntilAnotherIsForced) {
  const std::vector<std::string> targets = simd_targets();
  EXPECT_EQ(simd_target(), targets.front());
  std::string used;
  on_each_target(true, [&used] { used.append(" ").append(simd_target()); });
  EXPECT_EQ(simd_targets(), targets);
  EXPECT_THROW(force_simd_target("nope"), Error);
  std::printf("SIMD targets:%s\n", used.c_str());  // so that a log shows what the tests covered
}

}  // namespace
}  // namespace gray::testing
