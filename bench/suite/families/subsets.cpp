// subsets/<method>/n:N/k:7: the least weight of the XOR of 7 out of N rows of 64 bits, which is the
// inner loop of finding a code's minimum distance.
//
// The subsets are cut into blocks, as `gray compute distance` cuts them, and every method gets the
// same blocks. They are dealt out to the row's steps so that each step has as many subsets.
#include <fmt/format.h>

#include <climits>

#include "compute/subsets/xor_tables.hpp"
#include "gray/error.hpp"
#include "suite/families/shared/arithmetic_row.hpp"
#include "suite/families/subsets/methods.hpp"
#include "suite/harness/family.hpp"

namespace gray::suite {
namespace {

using compute::Block;
using compute::XorTables;
using subsets::Word;

const Sizes usual_sizes{.standalone = {32, 48}, .full = {48}, .quick = {32}};
constexpr int members = 7;
constexpr Rank most_steps = 64;
constexpr Rank blocks_in_a_step = 16;  // of the largest size; there are also many smaller ones
constexpr Rank shortest_step = 1 << 18;

struct Instance {
  std::vector<Word> rows;
  XorTables tables;
};

Instance instance_of(const std::vector<Word>& rows) {
  std::vector<XorTables::Word> in_parts(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) in_parts[i][0] = rows[i];
  return {rows, XorTables(in_parts, 1)};
}

Instance random_instance(int n) {
  std::vector<Word> rows(n);
  std::ranges::generate(rows, std::mt19937_64(n));
  return instance_of(rows);
}

Rank step_count(int n) {
  return std::clamp<Rank>(std::bit_floor(subset_count(n, members) / shortest_step), 1, most_steps);
}

// Each block, largest first, goes to the step that has the fewest subsets so far.
std::vector<std::vector<Block>> blocks_by_step(int n) {
  const Block whole{n, members};
  const Rank most = std::max(whole.size() / (step_count(n) * blocks_in_a_step), shortest_step / 16);
  std::vector<Block> blocks;
  for_each_block(whole, most, {0, whole.size()},
                 [&](const Block& each) { blocks.push_back(each); });
  std::ranges::stable_sort(blocks, std::greater(), &Block::size);
  std::vector<std::vector<Block>> steps(step_count(n));
  std::vector<Rank> sizes(steps.size());
  for (const Block& block : blocks) {
    const auto smallest = std::ranges::min_element(sizes);
    *smallest += block.size();
    steps[smallest - sizes.begin()].push_back(block);
  }
  return steps;
}

// With one bit in each row, a word is its subset's mask. This ticks the masks off by their ranks.
class Checklist {
 public:
  explicit Checklist(int n) : seen_(subset_count(n, members)) {
    for (int i = 0; i < members; ++i) {
      for (int row = i + 1; row < n; ++row) below_[i][row] = subset_count(row, i + 1);
    }
  }

  void tick(Word mask) {
    if (std::popcount(mask) != members) throw Error("wrong result: a subset has the wrong size");
    Rank rank = 0;
    for (int i = 0; mask != 0; ++i, mask &= mask - 1) rank += below_[i][std::countr_zero(mask)];
    if (seen_.at(rank)) throw Error("wrong result: a subset is visited twice");
    seen_[rank] = true;
    ++ticked_;
  }

  void require_all() const {
    if (ticked_ != seen_.size()) throw Error("wrong result: some subsets are not visited");
  }

 private:
  Rank below_[members][64]{};
  std::vector<bool> seen_;
  Rank ticked_ = 0;
};

struct LeastWeight {
  int least = INT_MAX;

  GRAY_LEAF void operator()(Word word) {
    const int weight = std::popcount(word);
    if (weight >= least) [[likely]] {
      return;
    }
    asm volatile("");  // keeps the branch: a conditional move would chain each subset to the last
    least = weight;
  }
};

struct Ticking {
  Checklist* list;

  void operator()(Word mask) const { list->tick(mask); }
};

template <class Method, class Visit>
Visit visit_block(const Instance& instance, const Block& block, Visit visit) {
  subsets::Choice choice{instance.rows.data(), block.below, block.choose, 0};
  for (const int row : block.fixed) choice.word ^= instance.rows[row];
  if (block.size() == 1) {
    visit(choice.first_word());
  } else {
    with_isa([&]<class Target>(Target) { Method::template run<Target>(choice, visit); });
  }
  return visit;
}

struct SubsetMethod {
  std::string_view name;
  std::string_view summary;
  int (*least_weight)(const Instance& instance, const Block& block);
  void (*tick_off)(const Instance& instance, const Block& block, Checklist& list);
  bool uses_simd = false;
  bool threaded = false;
};

template <class Method>
constexpr SubsetMethod scalar(std::string_view name, std::string_view summary) {
  return {name, summary,
          [](const Instance& instance, const Block& block) {
            return visit_block<Method>(instance, block, LeastWeight()).least;
          },
          [](const Instance& instance, const Block& block, Checklist& list) {
            visit_block<Method>(instance, block, Ticking{&list});
          }};
}

int least_in_vectors(const Instance& instance, const Block& block) {
  return instance.tables.least_weight(block);
}

void tick_off_vectors(const Instance& instance, const Block& block, Checklist& list) {
  const auto take = [&list](const auto& part_of, const auto& unused) GRAY_INLINE {
    const auto masks = lanes_of(part_of(0));
    const auto is_unused = lanes_of(unused);
    for (std::size_t lane = 0; lane < masks.size(); ++lane) {
      if (is_unused[lane] == 0) list.tick(masks[lane]);
    }
  };
  with_isa([&]<class Target>(Target /*isa*/) {
    instance.tables.for_each_run(block, [&](const XorTables::Run& run) {
      Target::run([&]()
                      GRAY_INLINE { XorTables::for_each_vector<XorTables::V<Target>>(run, take); });
    });
  });
}

using subsets::Flat;
constexpr std::array subset_methods{
    scalar<subsets::Reflection>("reflect", "recursion, with every other level in mirror order"),
    scalar<Flat<subsets::Formula>>("unrank", "makes each subset from its rank"),
    scalar<Flat<subsets::RevolvingDoor>>("revolving_door", "gray::for_each_swap: one swap a step"),
    SubsetMethod{"simd", "nested loops, with the last three members from a table, in vectors",
                 least_in_vectors, tick_off_vectors, true},
    SubsetMethod{"openmp", "simd, on every thread", least_in_vectors, tick_off_vectors, true, true},
    scalar<subsets::NestedLoops>("dfs", "nested loops that keep the XOR of the members so far"),
    scalar<Flat<subsets::Gosper>>(
        "gosper", "Gosper's hack for the next mask, with an update for the changed bits"),
    scalar<Flat<subsets::NextPermutation>>("next_permutation", "std::next_permutation over a mask"),
};

class Minimising : public Work {
 public:
  Minimising(int n, const SubsetMethod* method) : method_(*method), instance_(random_instance(n)) {
    for (const std::vector<Block>& step : blocks_by_step(n)) {
      blocks_.insert(blocks_.end(), step.begin(), step.end());
      first_block_.push_back(blocks_.size());
    }
    least_.resize(blocks_.size());
  }

  void prepare(Ranks steps) override {
    for (Rank i = first_block_[steps.first]; i < first_block_[steps.end]; ++i) least_[i] = -1;
  }

  void run(Ranks steps, Stopwatch& /*watch*/) {
    const Ranks own{first_block_[steps.first], first_block_[steps.end]};
    const auto do_block = [&](Rank i) {
      least_[own.first + i] = method_.least_weight(instance_, blocks_[own.first + i]);
    };
    if (method_.threaded) {
      deal_to_threads(own.size(), available_threads(), do_block);
    } else {
      for (Rank i = 0; i < own.size(); ++i) do_block(i);
    }
    do_not_optimize(least_.data());
  }

  // Each block's result, by a quick method that shares no code with this one.
  void check(Ranks steps) override {
    const auto& other = find_named(subset_methods, method_.uses_simd ? "dfs" : "simd", "method");
    for (Rank i = first_block_[steps.first]; i < first_block_[steps.end]; ++i) {
      const int right = other.least_weight(instance_, blocks_[i]);
      if (least_[i] == right) continue;
      throw Error(
          fmt::format("wrong result: it gives {}, and {} {}", least_[i], other.name, right));
    }
  }

  std::map<std::string, double> counters() const override {
    if (!method_.threaded) return {};
    return {{"omp", available_threads()}};
  }

 private:
  const SubsetMethod& method_;
  Instance instance_;
  std::vector<Block> blocks_;
  std::vector<Rank> first_block_{0};  // of each step, and of the end
  std::vector<int> least_;            // for each block
};

void verify_method(int n, const SubsetMethod& method) {
  std::vector<Word> one_bit_each(n);
  for (int row = 0; row < n; ++row) one_bit_each[row] = Word{1} << row;
  const Instance instance = instance_of(one_bit_each);
  Checklist list(n);
  for (const std::vector<Block>& step : blocks_by_step(n)) {
    for (const Block& block : step) method.tick_off(instance, block, list);
  }
  list.require_all();
  time_once(*work_factory<Minimising>(n, &method)(), {0, 1});
}

Row row_of(Size size, const SubsetMethod& method) {
  const Rank steps = step_count(size.n);
  return {
      .name = fmt::format("subsets/{}/n:{}/k:{}", method.name, size.n, members),
      .n = size.n,
      .items = subset_count(size.n, members),
      .label = simd_label(method.uses_simd),
      .presets = size.presets,
      .threads = method.threaded ? available_threads() : 1,
      .wall_clock = method.threaded,
      .slicing = {.steps = steps,
                  .min_steps = method.threaded ? std::min<Rank>(steps, 8) : 1,
                  .kinds = SliceKinds::all_alike},
      .verify = [n = size.n, &method] { verify_method(n, method); },
      .make_work = work_factory<Minimising>(size.n, &method),
  };
}

}  // namespace

Family subsets_family(const Settings& settings) {
  constexpr Arithmetic arithmetic{Arithmetic::Pair::xor_and_popcount, 1};
  const std::string title = "Find the 7 of n words whose XOR has the fewest ones";
  Family family{
      .name = "subsets",
      .title = title,
      .lead =
          "Every subset of 7 words is visited, to find the one whose XOR has the fewest bits set.",
      .unit = "subsets",
      .jobs = {{.key = "subsets",
                .title = title,
                .rows = fmt::format("subsets/{{contestant}}/n:{{n}}/k:{}", members),
                .ceiling = "limit/subsets",
                .ceiling_per_thread = true}},
      .contestants = contestants_from(subset_methods),
      .usual = "gosper",
      .counters = {"omp"},
  };
  set_code(
      family.contestants, "",
      {{"openmp", "gray compute distance code.txt"},
       {"simd", "gray compute distance code.txt --threads 1"},
       {"revolving_door", "gray::for_each_swap(n, k, [&](int out, int in) { use(out, in); });"}});
  for (const Size& size : settings.sizes_or(usual_sizes)) {
    if (size.n < members) continue;
    for (const SubsetMethod& method : subset_methods) family.rows.push_back(row_of(size, method));
  }
  family.rows.push_back(arithmetic_row("limit/subsets", arithmetic, state_count(24)));
  family.contestants.push_back({"limit/subsets", describe(arithmetic)});
  return family;
}

}  // namespace gray::suite
