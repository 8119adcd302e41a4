// Allocates a file's blocks ahead of the writes, which spares ext4 doing it page by page.
#pragma once

#include <cstdint>
#include <optional>

#include "gray/file.hpp"

namespace gray {

/// Only a hint: a full disk is left for the write to report. It does nothing for a stream, for
/// `>>`, or on a copy-on-write file system. Not thread-safe.
class BlockAllocator {
 public:
  /// For `total` bytes of output from the descriptor's position on, if that is known.
  BlockAllocator(const Destination& to, std::optional<std::uint64_t> total);

  /// Call before writing up to that offset of the output. Cheap enough to call for every line.
  void reach(std::uint64_t end) {
    if (end > covered_) allocate(end);
  }
  /// The same for output in order: call before writing the next `bytes`.
  void advance(std::size_t bytes) { reach(advanced_ += bytes); }

 private:
  static constexpr std::uint64_t everything = ~std::uint64_t{0};

  void allocate(std::uint64_t end);

  int fd_;
  std::uint64_t total_;
  std::uint64_t start_ = 0;
  std::uint64_t covered_ = everything;  // how far the output needs no further call
  std::uint64_t advanced_ = 0;
};

}  // namespace gray
