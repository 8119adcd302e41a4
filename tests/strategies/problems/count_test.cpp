// Every search method against the OEIS. The programs' tests cover n=5, which takes seconds.
#include "gray/count.hpp"

#include <array>

#include "gray/error.hpp"
#include "support.hpp"

namespace gray {
namespace {

TEST(Count, EveryMethodGivesThePublishedValues) {
  constexpr std::array<std::uint64_t, 4> a003042{1, 2, 12, 2688};
  constexpr std::array<std::uint64_t, 4> a003043{1, 2, 18, 5712};
  for (const SearchMethod& method : search_methods()) {
    for (int n = 1; n <= 4; ++n) {
      EXPECT_EQ(count_walks(n, true, method).walks, a003042[n - 1]) << method.name << n;
      EXPECT_EQ(count_walks(n, false, method).walks, a003043[n - 1]) << method.name << n;
    }
  }
}

TEST(Count, EachIdeaSavesNodesAndThreadsChangeNone) {
  const auto nodes = [](int n, std::string_view name) {
    return count_walks(n, true, find_named(search_methods(), name, "method")).nodes;
  };
  EXPECT_EQ(nodes(2, "plain"), 7U);  // the start, and three states each way round the square
  EXPECT_LT(nodes(4, "pruning"), nodes(4, "plain"));
  EXPECT_LT(nodes(4, "symmetry"), nodes(4, "pruning"));
  EXPECT_EQ(nodes(4, "openmp"), nodes(4, "symmetry"));
}

TEST(Count, RefusesWhatItCouldNeverFinish) {
  EXPECT_THROW(count_walks(6, true), Error);
  EXPECT_THROW(count_walks(0, true), Error);
}

}  // namespace
}  // namespace gray
