// search/<method>/n:N: counts every closed walk, by depth-first search with backtracking. The
// methods visit different numbers of walks on their way to the same answer, so they are ranked by
// time, and each run counts as one item.
#include <fmt/format.h>

#include <array>

#include "gray/count.hpp"
#include "gray/error.hpp"
#include "suite/harness/family.hpp"

namespace gray::suite {
namespace {

// OEIS A003042, from n=1.
constexpr std::array<std::uint64_t, max_count_bits> closed_walks{1, 2, 12, 2688, 1813091520};

void expect_walks(int n, const WalkCount& count) {
  const std::uint64_t right = closed_walks.at(n - 1);
  if (count.walks != right) {
    throw Error(fmt::format("it counts {} walks, and there are {}", count.walks, right));
  }
}

class Search : public Work {
 public:
  Search(const SearchMethod* method, int n) : method_(*method), n_(n) {}

  void run(Ranks /*whole*/, Stopwatch& /*watch*/) {
    count_ = count_walks(n_, true, method_);
    do_not_optimize(&count_);
  }
  void check(Ranks /*whole*/) override { expect_walks(n_, count_); }

  std::map<std::string, double> counters() const override {
    std::map<std::string, double> counters{{"nodes", static_cast<double>(count_.nodes)}};
    if (method_.threaded) counters["omp"] = available_threads();
    return counters;
  }

 private:
  const SearchMethod& method_;
  int n_;
  WalkCount count_;
};

}  // namespace

Family search_family(const Settings& settings) {
  Family family{
      .name = "search",
      .title = "Search that backtracks",
      .lead =
          "Each counts the Gray codes that end one flip from their start, and is ranked by its "
          "time to the answer.",
      .unit = "",
      .jobs = {{.key = "search",
                .title = "Count closed walks",
                .rows = "search/{contestant}/n:{n}",
                .note = "A closed walk is a Gray code that ends one flip from its start."}},
      .contestants = {{"plain", "tries every move"},
                      {"pruning", "backs out once a state has too few free neighbours"},
                      {"symmetry", "prunes, and skips walks that differ only in the bits' order"},
                      {"openmp", "the method symmetry, on every CPU"}},
      .usual = "plain",
      .counters = {"nodes", "omp"},
  };
  set_code(
      family.contestants,
      R"(gray::count_walks(n, true, gray::find_named(gray::search_methods(), "{contestant}", "method"));)");
  for (const SearchMethod& method : search_methods()) {
    const int most = method.symmetric ? max_count_bits : 4;  // n=5 takes minutes without symmetry
    for (const Size& size : settings.sizes_or({{4, 5}, {4, 5}, {4}})) {
      const int n = size.n;
      if (n > most) continue;
      family.rows.push_back({
          .name = fmt::format("search/{}/n:{}", method.name, n),
          .n = n,
          .items = 1,
          .presets = size.presets,
          .threads = method.threaded ? available_threads() : 1,
          .wall_clock = method.threaded,
          .verify = [&method, n] { expect_walks(n, count_walks(n, true, method)); },
          .make_work = work_factory<Search>(&method, n),
      });
    }
  }
  return family;
}

}  // namespace gray::suite
