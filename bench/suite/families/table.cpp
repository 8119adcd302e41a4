// table/<strategy>/n:N: stores the whole walk in one array.
//
// Non-temporal stores bypass the caches. Any strategy can use them, but they are faster only on
// some CPUs. So at sizes that do not fit in the caches, each strategy has a second row, with the
// kind of store that it would not choose itself.
#include <fmt/format.h>

#include "suite/families/shared/stores.hpp"
#include "suite/harness/expected_states.hpp"
#include "suite/harness/family.hpp"

namespace gray::suite {
namespace {

bool misses_caches(int n) { return n >= least_uncached_bits; }

enum class Stores {
  own,       // whichever stores the strategy chooses
  plain,     // the strategy is told that the memory is cached, so it uses plain stores
  streamed,  // the strategy fills a buffer, which is copied out by non-temporal stores
};

class TableSink final : public Sink {
 public:
  TableSink(int n, Stores stores, Rank first, Stopwatch& watch)
      : Sink(stores == Stores::streamed ? &buffer_[0] : &shared_table(state_count(n))[first],
             stores == Stores::own && misses_caches(n) ? Memory::table : Memory::cached),
        table_(shared_table(state_count(n)).data()),
        rank_(first),
        watch_(watch) {}

  Rank rank() const { return rank_; }

 private:
  State* take(std::span<State> states) override {
    const bool buffered = states.data() == buffer_;
    if (buffered) stream_copy(states, table_ + rank_);
    rank_ += states.size();
    watch_.reached(rank_);
    return buffered ? buffer_ : table_ + rank_;
  }

  State* table_;
  Rank rank_;
  Stopwatch& watch_;
  alignas(64) State buffer_[block_states];
};

class Table : public Work {
 public:
  Table(const Strategy* strategy, int n, Stores stores)
      : strategy_(*strategy), n_(n), stores_(stores) {}

  // This also touches every page, so that no page fault is timed.
  void prepare(Ranks ranks) override {
    for_each_page(ranks, [states = table()](Rank rank) { states[rank] = poison_state; });
  }

  void run(Ranks ranks, Stopwatch& watch) {
    TableSink sink(n_, stores_, ranks.first, watch);
    strategy_.walk(n_, ranks, sink);
    if (stores_ == Stores::streamed) finish_streaming();
    expect_end(ranks, sink.rank());
  }

  void check(Ranks ranks) override {
    for_each_page(ranks, [states = table()](Rank rank) { expect_state(rank, states[rank]); });
  }

 private:
  std::span<State> table() const { return shared_table(state_count(n_)); }

  const Strategy& strategy_;
  int n_;
  Stores stores_;
};

void verify_table(const WorkFactory& make_work, int n) {
  ExpectedStates expected(n);
  const std::span<State> table = shared_table(state_count(n));
  // The table is shared, and the previous row has left the right answer in it.
  std::fill(table.begin(), table.end(), poison_state);
  Stopwatch unused;
  make_work()->repeat({0, table.size()}, 1, unused);
  for (Rank rank = 0; rank < table.size(); rank += block_size(n)) {
    expected.compare_next(table.subspan(rank, block_size(n)));
  }
}

// What a user types to fill a table. `memory` is a Sink::Memory.
std::string table_code(std::string_view strategy, std::string_view memory) {
  return fmt::format(R"(struct Table : gray::Sink {{
  explicit Table(uint32_t* table) : Sink(table, Memory::{}) {{}}  // aligned to 64 bytes
  uint32_t* take(std::span<uint32_t> block) override {{ return block.data() + block.size(); }}
}} sink(table);
gray::find_named(gray::strategies(), "{}", "strategy").walk(n, {{0, 1ULL << n}}, sink);)",
                     memory, strategy);
}

Row table_row(const Settings& settings, const Strategy& strategy, const std::string& name,
              Stores stores, Size size) {
  const int n = size.n;
  const std::uint64_t bytes = state_count(n) * sizeof(State);
  const WorkFactory make_work = work_factory<Table>(&strategy, n, stores);
  return {
      .name = fmt::format("table/{}/n:{}", name, n),
      .n = n,
      .items = state_count(n),
      .bytes = bytes,
      .label = simd_label(strategy.uses_simd || stores == Stores::streamed),
      .presets = size.presets,
      .slicing = {.steps = state_count(n),
                  .min_steps = block_size(n),
                  .warm_up_steps = std::min(state_count(n), cache_flushing_states()),
                  .can_seek = strategy.can_seek},
      .allocated_bytes = strategy.memory != nullptr ? strategy.memory(n, {0, state_count(n)}) : 0,
      .require =
          [&settings, n, bytes, stores] {
            if (stores != Stores::own) require_streaming();
            // The table stays allocated while other rows run, so it must leave room for the
            // strategy that needs the most memory.
            for (const Strategy& other : settings.strategies)
              require_memory_to_verify(n, &other, bytes);
          },
      .verify = [make_work, n] { verify_table(make_work, n); },
      .make_work = make_work,
  };
}

}  // namespace

Family table_family(const Settings& settings) {
  Family family{
      .name = "table",
      .title = "Tables",
      .lead =
          "The whole walk in one array, which needs main memory. Each strategy runs with plain "
          "stores and with non-temporal ones.",
      .unit = "states",
      .chart = "ranking",
      .jobs = {{.key = "table",
                .title = "Store the whole walk",
                .rows = "table/{contestant}/n:{n}",
                .ceiling = "limit/store_ram/n:{n}",
                .ceiling_from = least_uncached_bits}},
      .contestants = contestants_from(settings.strategies),
      .ratios = {{"table/simd", "limit/store_ram"}},
  };
  for (std::size_t i = 0; i < settings.strategies.size(); ++i) {
    const Strategy& strategy = settings.strategies[i];
    const Contestant own = family.contestants[i];
    const Contestant other{
        own.name + (strategy.streams ? "_plain" : "_streamed"),
        own.name + (strategy.streams ? ", with plain stores" : ", with non-temporal stores"),
        own.tag, strategy.streams ? table_code(strategy.name, "cached") : ""};
    family.contestants[i].code = table_code(strategy.name, "table");
    family.contestants.push_back(other);
    // These two would take seconds at n=30, and show nothing that n=26 does not.
    const bool slow = strategy.name == "dfs" || strategy.name == "loopless";
    const Sizes sizes{{12, 20, 26, 30}, slow ? std::vector{26} : std::vector{26, 30}, {26}};
    for (const Size& size : settings.sizes_or(sizes)) {
      family.rows.push_back(table_row(settings, strategy, own.name, Stores::own, size));
      if (!misses_caches(size.n)) continue;
      const Stores stores = strategy.streams ? Stores::plain : Stores::streamed;
      family.rows.push_back(table_row(settings, strategy, other.name, stores, size));
    }
  }
  return family;
}

}  // namespace gray::suite
