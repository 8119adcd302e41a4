// Memory straight from the kernel, and how much of it there is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace gray {

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = 1024 * kib;
inline constexpr std::size_t huge_page_bytes = 2 * mib;

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step * step;
}

struct Unmap {
  std::size_t bytes;
  void operator()(char* start) const;
};
using Mapping = std::unique_ptr<char, Unmap>;

/// Zeroed, page-aligned memory that costs nothing until touched. From 128 KiB on it asks for huge
/// pages, which spare the TLB and, being contiguous, use every set of the L2 cache evenly.
class Pages {
 public:
  explicit Pages(std::size_t bytes);

  template <class T = char>
  std::span<T> as() const {
    return {reinterpret_cast<T*>(data_), bytes_ / sizeof(T)};
  }

 private:
  Mapping mapping_;
  char* data_;
  std::size_t bytes_;
};

/// Whether the settings of the kernel and of this process let Pages have pages of huge_page_bytes.
bool has_huge_pages();

/// Bytes that this process can take without being killed: the least that the machine, its control
/// groups and its resource limits leave.
std::uint64_t available_memory();

/// Throws Unavailable, naming `who`, if `bytes` would not fit.
void require_memory(std::uint64_t bytes, std::string_view who);

/// "33.3 GB"
std::string format_bytes(std::uint64_t bytes);

}  // namespace gray
