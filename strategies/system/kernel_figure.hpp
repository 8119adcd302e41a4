// Numbers from the text files of /proc and /sys.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace gray {

/// The number after `key` in one of the kernel's files, or the file's first word without a key.
inline std::optional<std::uint64_t> kernel_figure(const std::filesystem::path& path,
                                                  std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  std::uint64_t value = 0;
  return file >> value ? std::optional(value) : std::nullopt;
}

}  // namespace gray
