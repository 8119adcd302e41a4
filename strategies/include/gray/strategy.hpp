// A strategy makes the states of the reflected walk and pushes them to a sink, block by block.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <utility>

#include "gray/state.hpp"
#include "gray/threads.hpp"

namespace gray {

inline constexpr int block_bits = 12;
inline constexpr std::size_t block_states = std::size_t{1} << block_bits;  // 16 KiB: fits L1

constexpr std::size_t block_size(int n) { return std::size_t{1} << std::min(n, block_bits); }

/// Lends a strategy the memory for each block and takes it back filled: one indirect call a block.
class Sink {
 public:
  enum class Memory {
    cached,  ///< A buffer that is read at once and used again.
    table,   ///< An array too large for the caches, which stores may as well bypass.
  };

  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  /// Where the next block goes: aligned to 64 bytes, with room for block_size(n) states.
  State* block() const { return block_; }
  Memory memory() const { return memory_; }
  void push(std::size_t count) { block_ = take({block_, count}); }

 protected:
  explicit Sink(State* first_block, Memory memory = Memory::cached)
      : block_(first_block), memory_(memory) {}

 private:
  /// Consumes a block, and returns the place for the next.
  virtual State* take(std::span<State> states) = 0;

  State* block_;
  Memory memory_;
};

struct Strategy {
  std::string_view name;
  std::string_view summary;
  /// Pushes the states at `ranks`. Both ends are multiples of block_size(n), at most 2^n.
  void (*walk)(int n, Ranks ranks, Sink& sink) = nullptr;
  bool can_seek = false;   ///< Whether `ranks` may start anywhere but at 0.
  bool uses_simd = false;  ///< Whether its speed depends on simd_target().
  /// Bytes of working memory, for a strategy that needs more than a few pages.
  std::uint64_t (*memory)(int n, Ranks ranks) = nullptr;
  bool streams = false;  ///< Whether it fills a Sink::Memory::table by non-temporal stores.
};

std::span<const Strategy> strategies();

/// The outer loop of most strategies: `fill(rank, block)` makes the block that starts at `rank`.
template <class Fill>
void for_each_block(int n, Ranks ranks, Sink& sink, Fill fill) {
  const std::size_t size = block_size(n);
  for (Rank rank = ranks.first; rank < ranks.end; rank += size) {
    fill(static_cast<State>(rank), std::span<State>(sink.block(), size));
    sink.push(size);
  }
}

/// A sink that hands every block to `consume`, from one cache-resident buffer.
template <class Consume>
class BufferSink final : public Sink {
 public:
  explicit BufferSink(Consume consume) : Sink(&buffer_[0]), consume_(std::move(consume)) {}

 private:
  State* take(std::span<State> states) override {
    consume_(states);
    return states.data();
  }

  Consume consume_;
  // A load waits for any pending store that is a multiple of 4 KiB away. Without this gap, those of
  // the members above would wait for each block's last stores.
  [[maybe_unused]] char gap_[2048];
  // A plain array, because the base takes its address before it is constructed.
  alignas(64) State buffer_[block_states];
};

/// The whole blocks that cover `ranks`.
constexpr Ranks covering_blocks(int n, Ranks ranks) {
  const Rank size = block_size(n);
  return {ranks.first / size * size, (ranks.end + size - 1) / size * size};
}

/// Throws unless the strategy can make those states of an n-bit walk, in the memory at hand.
void require_walkable(const Strategy& strategy, int n, Ranks ranks);

/// Calls `consume(std::span<State>)` with the states at any ranks up to 2^n, in order.
template <class Consume>
void walk(const Strategy& strategy, int n, Ranks ranks, Consume consume) {
  require_walkable(strategy, n, ranks);
  if (ranks.size() == 0) return;
  const Ranks blocks = covering_blocks(n, ranks);
  BufferSink sink([&, rank = blocks.first](std::span<State> block) mutable {
    const Rank first = std::max(rank, ranks.first);
    consume(block.subspan(first - rank, std::min(rank + block.size(), ranks.end) - first));
    rank += block.size();
  });
  strategy.walk(n, blocks, sink);
}

/// Throws unless the strategy can run on that many threads.
void require_parallel(const Strategy& strategy, int threads);

/// Walks all 2^n states on OpenMP threads. `consume(rank, block)` is called from all at once.
void walk_in_parallel(const Strategy& strategy, int n, int threads,
                      const std::function<void(Rank, std::span<const State>)>& consume);
/// The same for the states at `ranks`, whose ends are multiples of block_size(n).
void walk_in_parallel(const Strategy& strategy, int n, Ranks ranks, int threads,
                      const std::function<void(Rank, std::span<const State>)>& consume);

}  // namespace gray
