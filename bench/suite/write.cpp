// write/<writer>/<sink>/<feed>/n:N[/buf:BYTES]: one writer, fed by the cheapest source there is.
#include <fmt/format.h>

#include <map>

#include "gray/emit.hpp"
#include "gray/memory.hpp"
#include "suite/output_row.hpp"
#include "suite/vmsplice_reuse.hpp"

namespace gray::suite {
namespace {

constexpr int most_bits_by_line = 20;
constexpr std::array swept_bytes{4 * kib, 16 * kib, 64 * kib, 256 * kib, 1 * mib, 4 * mib};

// Made by a row's verification, and so never while the clock runs.
const std::string& text_of(int n) {
  static std::map<int, std::string> texts;
  std::string& text = texts[n];
  if (text.empty()) {
    text.resize(text_size({n}, 0, closed_walk(n)));
    resolve({{n}, closed_walk(n)}).encoder->from_ranks({n}, 0)(closed_walk(n), text.data());
  }
  return text;
}

// As a program that prints in its loop does: one call for each line.
void feed_lines(int n, Writer& writer, int /*threads*/) {
  const std::span<const char> text = text_of(n);
  const std::size_t line_bytes = n + 1;
  for (std::size_t at = 0; at < text.size(); at += line_bytes) {
    writer.append(text.subspan(at, line_bytes));
  }
  writer.finish();
}

void feed_blocks(int n, Writer& writer, int threads) {
  emit({.spelling = {n}, .ranks = closed_walk(n), .threads = threads}, writer);
}

Row write_row(const WriterKind& writer, const Outlet& outlet, bool by_line, int n,
              std::optional<std::size_t> buffer_bytes = {}) {
  Row row = output_row(
      fmt::format("write/{}/{}/{}/n:{}{}", writer.name, outlet.name(), by_line ? "line" : "block",
                  n, buffer_bytes ? fmt::format("/buf:{}", *buffer_bytes) : ""),
      {.n = n,
       .outlet = outlet,
       .open =
           [&writer, buffer_bytes](const Destination& to, WriterOptions options) {
             options.buffer_bytes = buffer_bytes;
             return open_writer(writer, to, options);
           },
       .feed = std::bind_front(by_line ? feed_lines : feed_blocks, n),
       .may_use_threads = !by_line && !buffer_bytes,  // threads write whole blocks of lines
       .label = &writer == &vmsplice_reuse_writer ? "UNSAFE behind other readers; " : ""});
  if (outlet.kind == Outlet::Kind::null) {
    // /dev/null cannot show what the writer makes of its bytes, so a pipe is asked as well.
    const Row piped = write_row(writer, {Outlet::Kind::pipe, {}}, by_line, n, buffer_bytes);
    row.verify = [checks = std::array{row.verify, piped.verify}] {
      for (const auto& check : checks) check();
    };
  }
  return row;
}

// Large enough for the sink to reach its pace, small enough to take a fraction of a second.
int block_bits_for(const Outlet& outlet) { return outlet.kind == Outlet::Kind::synced ? 22 : 24; }

void add_writer(const Settings& settings, Rows& rows, const WriterKind& writer,
                const Outlet& outlet) {
  const int line_bits = writer.call_per_line ? 16 : most_bits_by_line;
  for (const int n : settings.sizes_or({line_bits})) {
    if (n <= most_bits_by_line) rows.push_back(write_row(writer, outlet, true, n));
  }
  for (const int n :
       settings.sizes_or({writer.call_per_line ? line_bits : block_bits_for(outlet)})) {
    if (writer.call_per_line && n > most_bits_by_line) continue;
    rows.push_back(write_row(writer, outlet, false, n));
  }
}

void add_sweep(const Settings& settings, Rows& rows, const WriterKind& writer,
               const Outlet& outlet) {
  const bool to_pipe = outlet.kind == Outlet::Kind::pipe;
  const bool to_file = outlet.kind == Outlet::Kind::file;
  const bool swept = (writer.name == "write" && outlet.kind != Outlet::Kind::synced) ||
                     (writer.name == "vmsplice" && to_pipe) || (writer.name == "pwrite" && to_file);
  if (!swept) return;
  for (const int n : settings.sizes_or({22})) {
    for (const std::size_t bytes : swept_bytes) {
      if (writer.name == "vmsplice" && bytes > huge_page_bytes)
        continue;  // it lends a page at most
      rows.push_back(write_row(writer, outlet, false, n, bytes));
    }
  }
}

}  // namespace

void add_write_rows(const Settings& settings, Rows& rows) {
  for (const Outlet::Kind kind : outlet_kinds) {
    const Outlet outlet{kind, settings.scratch};
    for (const WriterKind& writer : settings.writers) {
      add_writer(settings, rows, writer, outlet);
      add_sweep(settings, rows, writer, outlet);
    }
    if (kind == Outlet::Kind::pipe) add_writer(settings, rows, vmsplice_reuse_writer, outlet);
  }
}

}  // namespace gray::suite
