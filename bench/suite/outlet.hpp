// The sinks of the I/O rows, set up afresh for each iteration and gone after it.
#pragma once

#include <array>
#include <vector>

#include "gray/file.hpp"
#include "suite/row.hpp"

namespace gray::suite {

struct Outlet {
  enum class Kind {
    null,    ///< /dev/null, which never reads the bytes.
    pipe,    ///< Timed until a process that read(2)s every byte has finished.
    file,    ///< A new file, timed through close.
    synced,  ///< A new file, timed through fdatasync and close.
  };

  Kind kind;
  std::string scratch;

  std::string_view name() const;
  bool is_file() const { return kind == Kind::file || kind == Kind::synced; }
};

inline constexpr std::array outlet_kinds{Outlet::Kind::null, Outlet::Kind::pipe, Outlet::Kind::file,
                                         Outlet::Kind::synced};

using Produce = std::function<void(const Destination&)>;
using Inspect = std::function<void(std::span<const char>)>;

/// Throws Unavailable if the outlet has no room for `bytes`, or if `probe`, given it, does.
void require_outlet(const Outlet& outlet, std::uint64_t bytes, const Produce& probe);

/// Produces once, and shows `inspect` all that arrived, in order. Nothing arrives at null.
void read_back(const Outlet& outlet, const Produce& produce, const Inspect& inspect);

/// The timing loop. Throws unless exactly `bytes` arrive each time.
void time_outlet(benchmark::State& state, const Outlet& outlet, std::uint64_t bytes,
                 const Produce& produce);

struct Pipe {
  Pipe();
  File reading;
  File writing;
};

/// Calls `read(fd)`, then empties the pipe whatever happened, so that its writer can finish.
template <class Read>
auto read_to_end(const File& pipe, Read read) {
  const auto drain = [](const File* file) {
    for (std::vector<char> sink(64 * 1024); read_some(file->fd(), "the pipe", sink) != 0;) {
    }
  };
  const std::unique_ptr<const File, decltype(drain)> at_exit(&pipe, drain);
  return read(pipe.fd());
}

}  // namespace gray::suite
