// limit/pipe, limit/file, limit/synced: how fast each sink takes a constant buffer.
#include <fmt/format.h>

#include <algorithm>

#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "suite/outlet.hpp"

namespace gray::suite {
namespace {

constexpr std::size_t buffer_bytes = 256 * kib;
constexpr char filler = 'O';

std::span<const char> constant_buffer() {
  static const Pages pages = [] {
    Pages filled(buffer_bytes);
    std::fill_n(filled.as().data(), buffer_bytes, filler);
    return filled;
  }();
  return pages.as();
}

Row limit_row(const Outlet& outlet, std::uint64_t bytes) {
  const bool splices = outlet.kind == Outlet::Kind::pipe;  // safe: the pages never change
  const Produce prepare = [splices](const Destination& to) {
    if (!splices) return;
    require_splicing(to);
    enlarge_pipe(to.fd);
  };
  const Produce produce = [=](const Destination& to) {
    prepare(to);
    for (std::uint64_t done = 0; done < bytes; done += buffer_bytes) {
      (splices ? splice_all : write_all)(to, constant_buffer());
    }
  };
  return {
      .name = fmt::format("limit/{}", outlet.name()),
      .items = bytes / sizeof(State),
      .bytes = bytes,
      .label = splices ? "vmsplice(2)" : "write(2)",
      .wall_clock = true,
      .require = [=] { require_outlet(outlet, bytes, prepare); },
      .verify =
          [=] {
            std::uint64_t right = 0;
            read_back(outlet, produce, [&right](std::span<const char> text) {
              right += std::count(text.begin(), text.end(), filler);
            });
            if (right != bytes)
              throw Error(fmt::format("wrong result: {} of {} bytes", right, bytes));
          },
      .time = [=](benchmark::State& state) { time_outlet(state, outlet, bytes, produce); },
  };
}

}  // namespace

// The sizes are those of the rows that they are ceilings for: n=24, and n=22 for synced.
void add_limit_io_rows(const Settings& settings, Rows& rows) {
  rows.push_back(limit_row({Outlet::Kind::pipe, settings.scratch}, 400 * mib));
  rows.push_back(limit_row({Outlet::Kind::file, settings.scratch}, 400 * mib));
  rows.push_back(limit_row({Outlet::Kind::synced, settings.scratch}, 92 * mib));
}

}  // namespace gray::suite
