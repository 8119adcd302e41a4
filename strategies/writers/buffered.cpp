#include "writers/buffered.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gray/error.hpp"

namespace gray {

std::size_t buffer_size(const WriterOptions& options, std::size_t own) {
  const std::size_t bytes = options.buffer_bytes.value_or(own);
  if (bytes == 0 || bytes % min_buffer_bytes != 0) {
    throw Error(
        fmt::format("a buffer must be a multiple of {} bytes, not {}", min_buffer_bytes, bytes));
  }
  return bytes;
}

void Writer::append(std::span<const char> bytes) {
  while (!bytes.empty()) {
    const std::span<char> room = acquire(1);
    const std::size_t size = std::min(room.size(), bytes.size());
    std::copy_n(bytes.data(), size, room.data());
    commit(size);
    bytes = bytes.subspan(size);
  }
}

}  // namespace gray
