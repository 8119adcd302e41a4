// limit/store_*: how fast this core stores vectors that cost nothing to make, into L1, L2 and RAM.
#include <algorithm>
#include <chrono>

#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "suite/row.hpp"
#include "suite/table.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "suite/limit_store.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gray::suite::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <bool Streaming>
void store_passes(std::span<State> memory, State passes) {
  const hn::ScalableTag<State> d;
  const std::size_t lanes = hn::Lanes(d);
  for (State pass = 1; pass <= passes; ++pass) {
    const auto value = hn::Set(d, pass);
    for (State* out = memory.data(); out != memory.data() + memory.size(); out += 8 * lanes) {
#pragma GCC unroll 8
      for (std::size_t v = 0; v < 8; ++v) {
        Streaming ? hn::Stream(value, d, out + v * lanes) : hn::Store(value, d, out + v * lanes);
      }
    }
    keep(memory.data());
  }
  if (Streaming) hwy::FlushStream();
}

// Fills the memory with 1, then with 2, and so on up to `passes`.
void store(std::span<State> memory, State passes, bool streaming) {
  streaming ? store_passes<true>(memory, passes) : store_passes<false>(memory, passes);
}

}  // namespace
}  // namespace gray::suite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gray::suite {
namespace {

HWY_EXPORT(store);

constexpr std::size_t cached_total = 16 * mib;  // stored in one iteration
constexpr std::size_t ram_bytes = 1024 * mib;

void verify_store(std::span<State> memory, State passes, bool streaming) {
  std::fill(memory.begin(), memory.end(), 0);
  HWY_DYNAMIC_DISPATCH(store)(memory, passes, streaming);
  if (std::count(memory.begin(), memory.end(), passes) != std::ssize(memory)) {
    throw Error("wrong result: part of the buffer was not stored to");
  }
}

Row cache_row(std::string name, std::size_t bytes) {
  const auto passes = static_cast<State>(cached_total / bytes);
  return {
      .name = std::move(name),
      .items = cached_total / sizeof(State),
      .bytes = cached_total,
      .label = simd_label(true),
      .verify = [=] { verify_store(Pages(bytes).as<State>(), passes, false); },
      .time =
          [=](benchmark::State& state) {
            const Pages buffer(bytes);
            HWY_DYNAMIC_DISPATCH(store)(buffer.as<State>(), 1, false);  // touches the pages
            while (state.KeepRunning())
              HWY_DYNAMIC_DISPATCH(store)(buffer.as<State>(), passes, false);
          },
  };
}

std::span<State> ram() { return shared_table(ram_bytes / sizeof(State)); }

// Which kind of store is faster depends on the CPU. Decided once, by the best of three turns each.
bool streaming_wins() {
  static const bool wins = [] {
    using Clock = std::chrono::steady_clock;
    const std::span<State> memory = ram();
    std::array best{Clock::duration::max(), Clock::duration::max()};
    for (int turn = 0; turn < 6; ++turn) {
      const auto begun = Clock::now();
      HWY_DYNAMIC_DISPATCH(store)(memory, 1, turn % 2 == 1);
      best.at(turn % 2) = std::min(best.at(turn % 2), Clock::now() - begun);
    }
    return best[1] < best[0];
  }();
  return wins;
}

void time_ram(benchmark::State& state) {
  const std::span<State> memory = ram();
  const bool streaming = streaming_wins();
  while (state.KeepRunning()) HWY_DYNAMIC_DISPATCH(store)(memory, 1, streaming);
  state.SetLabel(simd_label(true) + (streaming ? " non-temporal" : " plain"));
}

}  // namespace

void add_limit_store_rows(const Settings& /*settings*/, Rows& rows) {
  rows.push_back(cache_row("limit/store_l1", 16 * kib));
  rows.push_back(cache_row("limit/store_l2", 256 * kib));
  rows.push_back({
      .name = "limit/store_ram",
      .items = ram_bytes / sizeof(State),
      .bytes = ram_bytes,
      .require = [] { require_memory(ram_bytes, "the row"); },
      .verify = [] { verify_store(ram(), 1, streaming_wins()); },
      .time = time_ram,
  });
}

}  // namespace gray::suite
#endif
