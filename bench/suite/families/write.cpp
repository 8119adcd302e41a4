// write/<writer>/<sink>/<feed>/n:N[/buf:BYTES]: one writer, fed by the cheapest source there is.
#include <fmt/format.h>

#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "suite/families/shared/output_row.hpp"
#include "suite/families/shared/writer_code.hpp"
#include "suite/families/write/vmsplice_reuse.hpp"
#include "suite/harness/family.hpp"

namespace gray::suite {
namespace {

constexpr int most_bits_by_line = 20;
constexpr std::array swept_bytes{4 * kib, 8 * kib, 16 * kib, 64 * kib, 256 * kib, 1 * mib, 4 * mib};

std::span<const char> text_of(int n) {
  static std::map<int, Pages> texts;
  const auto [entry, is_new] = texts.try_emplace(n, text_size({n}, 0, closed_walk(n)));
  const std::span<char> text = entry->second.as();
  if (is_new)
    resolve({{n}, closed_walk(n)}).encoder->from_ranks({n}, 0)(closed_walk(n), text.data());
  return text;
}

// Feeds the writer as a program that prints in its loop does, with one call for each line.
Feed line_by_line(int n) {
  return [text = text_of(n), line_bytes = Spelling{n}.line_bytes()](Ranks lines, Writer& writer,
                                                                    Stopwatch& watch) {
    for (Rank first = lines.first; first < lines.end; first += run_lines) {
      const Rank end = std::min(first + run_lines, lines.end);
      const char* const last = text.data() + end * line_bytes;
      for (const char* line = &text[first * line_bytes]; line != last; line += line_bytes) {
        writer.append({line, line_bytes});
      }
      watch.reached(end);
    }
    writer.finish();
  };
}

// A row of the sweep has its buffer size in its name.
Row write_row(const WriterKind& writer, const OutputSink& sink, bool by_line, Size size,
              std::optional<std::size_t> buffer_bytes = {}, bool in_sweep = false) {
  const int n = size.n;
  // Only rows that are fed in blocks, outside the sweep, use several threads.
  const bool threaded = writer.threaded && !by_line && !in_sweep;
  const int threads = threaded ? std::min(available_threads(), max_threads) : 1;
  Row row = output_row(
      fmt::format("write/{}/{}/{}/n:{}{}", writer.name, sink.name(), by_line ? "line" : "block", n,
                  in_sweep ? fmt::format("/buf:{}", buffer_bytes.value_or(0)) : ""),
      size.presets,
      {.n = n,
       .sink = sink,
       .open =
           [&writer, buffer_bytes](const Destination& to, WriterOptions options) {
             options.buffer_bytes = buffer_bytes;
             return open_writer(writer, to, options);
           },
       .feed =
           [by_line, n, threads, sink = sink.kind] {
             if (by_line) return line_by_line(n);
             return emitting({.spelling = {n}, .ranks = {}, .threads = threads}, sink);
           },
       .threads = threads,
       .samples = output_slicing(writer.name, sink, state_count(n), n + 1),
       .label = &writer == &vmsplice_reuse_writer ? "UNSAFE behind other readers; " : ""});
  if (sink.kind == SinkKind::null) {
    // /dev/null cannot show whether the writer passed its bytes on unchanged, so the same writer is
    // verified through a pipe as well.
    const Row piped =
        write_row(writer, {SinkKind::pipe, {}}, by_line, size, buffer_bytes, in_sweep);
    row.verify = [checks = std::array{row.verify, piped.verify}] {
      for (const auto& check : checks) check();
    };
  }
  if (!buffer_bytes) {
    row.buffer_sizes = buffer_sizes_for(writer.name, sink.kind, by_line);
    row.with_buffer = [&writer, sink, by_line, size](std::size_t bytes) {
      return write_row(writer, sink, by_line, size, bytes);
    };
  }
  return row;
}

// The output must be large enough for the sink to reach its steady rate, and small enough to take a
// fraction of a second.
Sizes sizes_for(const WriterKind& writer, SinkKind sink, bool by_line) {
  int n = sink == SinkKind::synced ? 22 : 24;
  if (by_line) n = most_bits_by_line;
  if (writer.call_per_line) n = 16;
  Sizes sizes{{n}, {n}};
  const bool quick = sink != SinkKind::null && !(by_line && sink == SinkKind::synced);
  if (quick) sizes.quick = {by_line ? 16 : std::min(n, 20)};
  return sizes;
}

void add_writer(const Settings& settings, Rows& rows, const WriterKind& writer,
                const OutputSink& sink) {
  for (const bool by_line : {true, false}) {
    const int most = by_line || writer.call_per_line ? most_bits_by_line : max_bits;
    for (const Size& size : settings.sizes_or(sizes_for(writer, sink.kind, by_line))) {
      if (size.n <= most) rows.push_back(write_row(writer, sink, by_line, size));
    }
  }
}

// Adds rows at a range of buffer sizes, for the writers and sinks where the size matters most.
void add_sweep(const Settings& settings, Rows& rows, const WriterKind& writer,
               const OutputSink& sink) {
  const bool swept = (writer.name == "write" && sink.kind != SinkKind::synced) ||
                     (writer.name == "vmsplice" && sink.kind == SinkKind::pipe) ||
                     (writer.name == "pwrite" && sink.kind == SinkKind::file);
  if (!swept) return;
  Sizes sizes{{22}, {22}};
  if (sink.kind == SinkKind::pipe) sizes.quick = {20};
  for (const Size& size : settings.sizes_or(sizes)) {
    for (const std::size_t bytes : swept_bytes) {
      // vmsplice never hands out a buffer larger than one huge page.
      if (writer.name == "vmsplice" && bytes > huge_page_bytes) continue;
      rows.push_back(write_row(writer, sink, false, size, bytes, true));
    }
  }
}

class IdleFeed : public Work {
 public:
  void prepare(Ranks /*lines*/) override { asked_ = writer_.bytes = 0; }
  void run(Ranks lines, Stopwatch& watch) {
    feed_(lines, writer_, watch);
    asked_ += lines.size() * (most_bits_by_line + 1);
  }
  void check(Ranks /*lines*/) override {
    if (writer_.bytes != asked_) throw Error("wrong result: not every line was handed over");
  }

 private:
  Feed feed_ = line_by_line(most_bits_by_line);
  Discard writer_;
  std::uint64_t asked_ = 0;
};

// The ceiling for rows that are fed line by line: the cost of the calls alone, to a writer that
// does nothing.
Row idle_row() {
  constexpr Rank lines = state_count(most_bits_by_line);
  const WorkFactory make_work = work_factory<IdleFeed>();
  return {
      .name = "limit/line_feed",
      .items = lines,
      .bytes = lines * (most_bits_by_line + 1),
      .presets = {.quick = false},
      .slicing = {.steps = lines, .min_steps = run_lines, .kinds = SliceKinds::all_alike},
      .verify =
          [make_work] {
            time_once(*make_work(), {0, lines});
          },
      .make_work = make_work,
  };
}

void add_jobs(Family& family, const OutputSink& sink) {
  const bool to_null = sink.kind == SinkKind::null;
  const std::string key = fmt::format("write-{}-", sink.name());
  const std::string rows = fmt::format("write/{{contestant}}/{}/", sink.name());
  const std::string place(sink.in_words());
  Prominence prominence = to_null ? Prominence::shown : Prominence::headline;
  if (sink.kind == SinkKind::pipe) prominence = Prominence::overview;
  family.jobs.push_back({key + "block", "Write blocks to " + place, rows + "block/n:{n}",
                         sink.ceiling(), prominence});
  if (sink.kind == SinkKind::pipe) {
    family.jobs.back().note = "vmsplice starts its second thread by itself.";
  }
  const bool is_everyday = sink.kind == SinkKind::pipe || sink.kind == SinkKind::file;
  family.jobs.push_back({key + "line", "Write a line at a time to " + place, rows + "line/n:{n}",
                         to_null ? "limit/line_feed" : sink.ceiling(),
                         is_everyday ? Prominence::headline : Prominence::shown});
  // A small buffer stays in the L1 cache, so the ceiling for /dev/null is that of L1 and not L2.
  family.jobs.push_back({key + "buffers", "Buffers for " + place, rows + "block/n:{n}/buf:{buffer}",
                         to_null ? "limit/store_l1" : sink.ceiling(), Prominence::minor});
  family.curves.front().jobs.push_back(key + "buffers");
}

}  // namespace

Family write_family(const Settings& settings) {
  Family family{
      .name = "write",
      .title = "Writers",
      .lead =
          "Each writer outputs the same text, which it is given in large blocks or a line at a "
          "time. A row marked unsafe corrupts data behind some readers, and gets no place.",
      .chart = "writers",
      .contestants = contestants_from(settings.writers),
      .usual = "stdio",
      .curves =
          {{"buffers", "Writers by buffer size", Curve::Kind::rate_by_buffer, "buffer size", {}}},
      .ratios = {{"write/vmsplice/pipe/block", "write/write/pipe/block"},
                 {"write/write/file/block", "limit/file"}},
  };
  set_code(family.contestants, writer_code);
  family.contestants.push_back({std::string(vmsplice_reuse_writer.name),
                                std::string(vmsplice_reuse_writer.summary), "unsafe"});
  family.contestants.push_back({"limit/line_feed", "a call a line, to a writer that does nothing"});
  for (const SinkKind kind : {SinkKind::pipe, SinkKind::file, SinkKind::synced, SinkKind::null}) {
    add_jobs(family, {kind, {}});
  }
  for (const SinkKind kind : sink_kinds) {
    const OutputSink sink{kind, settings.scratch};
    for (const WriterKind& writer : settings.writers) {
      if (!sink.suits(writer)) continue;
      add_writer(settings, family.rows, writer, sink);
      add_sweep(settings, family.rows, writer, sink);
    }
    if (kind == SinkKind::pipe) add_writer(settings, family.rows, vmsplice_reuse_writer, sink);
  }
  family.rows.push_back(idle_row());
  return family;
}

}  // namespace gray::suite
