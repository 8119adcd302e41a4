#include "verify/input_window.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "gray/error.hpp"
#include "gray/file.hpp"

namespace gray {
namespace {

constexpr std::size_t most_mapped = 8 * huge_page_bytes;

}  // namespace

InputWindow::InputWindow(Input input, bool may_map)
    : input_(std::move(input)),
      buffer_(2 * most_wanted),
      mapping_(nullptr, Unmap{0}),
      may_map_(may_map) {}

std::string_view InputWindow::extend(std::string_view rest, std::size_t wanted) {
  if (may_map_) {
    if (const auto text = map_more(rest.size())) return *text;
    may_map_ = false;
  }
  const std::span<char> buffer = buffer_.as();
  std::size_t size = rest.size();
  if (size != 0) std::memmove(buffer.data(), rest.data(), size);
  while (!ended_ && size <= wanted) {
    const std::size_t got = read_some(input_.fd, input_.name, buffer.subspan(size));
    ended_ = got == 0;
    size += got;
  }
  return {buffer.data(), size};
}

// The file's position moves as if the text had been read, so read(2) can take over at any time. It
// does so for the end of the file, and wherever a mapping fails.
std::optional<std::string_view> InputWindow::map_more(std::size_t kept) {
  struct stat status {};
  if (fstat(input_.fd, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const off_t position = lseek(input_.fd, 0, SEEK_CUR);
  if (position < 0) return std::nullopt;
  const std::uint64_t first = position - kept;
  const std::uint64_t begin = first - first % huge_page_bytes;  // so that huge pages can be used
  const std::uint64_t end = std::min<std::uint64_t>(begin + most_mapped, status.st_size);
  if (end < position + mib) return std::nullopt;

  const std::size_t size = end - begin;
  void* const start =
      mmap(nullptr, size, PROT_READ, MAP_SHARED, input_.fd, static_cast<off_t>(begin));
  if (start == MAP_FAILED) return std::nullopt;
  mapping_ = Mapping(static_cast<char*>(start), Unmap{size});
  if (lseek(input_.fd, static_cast<off_t>(end), SEEK_SET) < 0) {
    throw_errno("cannot read", input_.name);
  }
  return std::string_view(mapping_.get() + (first - begin), mapping_.get() + size);
}

}  // namespace gray
