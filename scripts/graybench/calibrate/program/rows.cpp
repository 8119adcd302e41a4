// The program on which the gate is calibrated: four rows, each bound by another part of the CPU.
//
// An iteration is 100 equal rounds, so a build that gives one row 105 is slower by a real and known
// 5%. PADDING makes a harmless rebuild: the same work, with its code at other addresses.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <random>
#include <string_view>
#include <vector>

#ifndef SLOW_ROW
#define SLOW_ROW "none"
#define EXTRA_ROUNDS 0
#endif

#ifdef PADDING
asm(".pushsection .text\n.skip 1240\n.popsection");
#endif

namespace {

template <class Round>
void repeat(benchmark::State& state, std::string_view row, Round round) {
  int rounds = row == SLOW_ROW ? 100 + EXTRA_ROUNDS : 100;
  benchmark::DoNotOptimize(rounds);  // Every build then has the same loop.
  for ([[maybe_unused]] auto iteration : state) {
    for (int i = 0; i < rounds; ++i) {
      round();
    }
  }
}

// Latency: each multiplication waits for the last.
void multiply(benchmark::State& state) {
  std::uint64_t value = 1;
  repeat(state, "multiply", [&] {
    for (int i = 0; i < 128; ++i) {
      value = (value ^ (value >> 29U)) * 0x9E3779B97F4A7C15U;
    }
    benchmark::DoNotOptimize(value);
  });
}

// Throughput: vector stores to the first-level cache, which a busy sibling thread slows most.
void store(benchmark::State& state) {
  alignas(64) std::array<std::uint32_t, 1024> block{};
  std::uint32_t rank = 0;
  repeat(state, "store", [&] {
    for (auto& code : block) {
      code = rank ^ (rank >> 1U);
      ++rank;
    }
    benchmark::DoNotOptimize(block);
  });
}

// Branches: sorting keys that are never the same twice.
void sort(benchmark::State& state) {
  std::minstd_rand random;  // Unseeded: every run must do the same work.
  std::array<std::uint32_t, 16> keys{};
  repeat(state, "sort", [&] {
    std::generate(keys.begin(), keys.end(), std::ref(random));
    std::sort(keys.begin(), keys.end());
    benchmark::DoNotOptimize(keys);
  });
}

// Memory: dependent loads from a table too large for the first-level cache.
void chase(benchmark::State& state) {
  constexpr std::uint32_t size = 1U << 15U;
  std::vector<std::uint32_t> next(size);
  for (std::uint32_t i = 0; i < size; ++i) {
    next[i] = (i * 20077U + 12345U) % size;  // One cycle through every slot.
  }
  std::uint32_t slot = 0;
  repeat(state, "chase", [&] {
    for (int i = 0; i < 64; ++i) {
      slot = next[slot];
    }
    benchmark::DoNotOptimize(slot);
  });
}

BENCHMARK(multiply);
BENCHMARK(store);
BENCHMARK(sort);
BENCHMARK(chase);

}  // namespace

BENCHMARK_MAIN();
