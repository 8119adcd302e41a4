#include "verify/input_window.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "gray/error.hpp"
#include "gray/file.hpp"

namespace gray {
namespace {

constexpr std::size_t mapped_bytes = 4 * mib;

}  // namespace

InputWindow::InputWindow(Input input, bool may_map)
    : input_(std::move(input)), buffer_(2 * most_wanted), mapping_(nullptr, Unmap{0}), may_map_(may_map) {}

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
  const off_t first = position - static_cast<off_t>(kept);
  const off_t begin = first - first % sysconf(_SC_PAGESIZE);
  const off_t end = begin + static_cast<off_t>(mapped_bytes);
  if (end > status.st_size) return std::nullopt;

  void* const start =
      mmap(nullptr, mapped_bytes, PROT_READ, MAP_SHARED, input_.fd, begin);
  if (start == MAP_FAILED) return std::nullopt;
  mapping_ = Mapping(static_cast<char*>(start), Unmap{mapped_bytes});
  if (lseek(input_.fd, end, SEEK_SET) < 0) throw_errno("cannot read", input_.name);
  return std::string_view(mapping_.get() + (first - begin), mapping_.get() + mapped_bytes);
}

}  // namespace gray
