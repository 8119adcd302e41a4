// record/<writer>/<sink>/bytes:B/n:N: the user's own output. A writer gets 2^N records of B bytes,
// with one call for each, and the pipe may lead to a program of the user's.
#include <fmt/format.h>

#include <bit>
#include <random>

#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "suite/families/shared/output_sizes.hpp"
#include "suite/families/shared/writer_code.hpp"
#include "suite/harness/family.hpp"
#include "suite/sinks/output_sink.hpp"

namespace gray::suite {
namespace {

constexpr std::size_t default_record_bytes = 100;

// An endless series of lines of one length. They hold words and numbers, as a log does, so that a
// program that compresses or parses them has real work to do. The text repeats after about 8 MiB.
class Records {
 public:
  explicit Records(std::size_t bytes) : bytes_(bytes) {}

  std::size_t bytes() const { return bytes_; }

  /// One period of the text. It is made at the first call.
  std::string_view text() {
    if (text_.empty()) make_text();
    return text_;
  }

  /// Whether the series has `part` at that offset. Call text() first.
  bool has_at(std::uint64_t offset, std::span<const char> part) const {
    for (std::string_view rest(part.data(), part.size()); !rest.empty();) {
      const auto expected = std::string_view(text_).substr(offset % text_.size(), rest.size());
      if (!rest.starts_with(expected)) return false;
      rest.remove_prefix(expected.size());
      offset += expected.size();
    }
    return true;
  }

 private:
  void make_text() {
    constexpr std::array words{"time", "level", "user", "path", "status", "bytes", "id", "count"};
    const std::size_t size = round_up(8 * mib, bytes_);
    std::minstd_rand random;
    while (text_.size() < size) {
      const char* const word = words.at(random() % words.size());
      text_.append(word).append("=").append(std::to_string(random() % 10'000)).append(" ");
    }
    text_.resize(size);
    for (std::size_t end = bytes_; end <= size; end += bytes_) text_[end - 1] = '\n';
  }

  std::size_t bytes_;
  std::string text_;
};

struct RecordJob {
  std::shared_ptr<Records> records;
  const WriterKind* writer;
  OutputSink sink;
  int n;
  std::optional<std::size_t> buffer_bytes{};

  OpenWriter open(const Destination& to, Rank count) const {
    return open_writer(*writer, to,
                       {.total_bytes = count * records->bytes(), .buffer_bytes = buffer_bytes});
  }

  void feed(Ranks numbers, Writer& into) const {
    const std::string_view text = records->text();
    const std::size_t bytes = records->bytes();
    std::size_t at = numbers.first * bytes % text.size();
    for (Rank left = numbers.size(); left != 0; --left) {
      into.append({&text[at], bytes});
      at += bytes;
      if (at == text.size()) at = 0;
    }
    into.finish();
  }
};

class RecordOutput : public SinkWork {
 public:
  explicit RecordOutput(const RecordJob& job) : SinkWork(job.sink), job_(job) {
    job_.records->text();
  }

  std::string label() const override { return fmt::format("threads={}", 1 + helpers_.value_or(0)); }

 private:
  void produce(Ranks numbers, const Destination& to, Stopwatch& /*watch*/) override {
    const OpenWriter opened = job_.open(to, numbers.size());
    job_.feed(numbers, *opened.writer);
    if (!helpers_) helpers_ = opened.writer->helper_threads();  // once, since asking takes time
  }

  std::uint64_t bytes_of(Ranks numbers) const override {
    return numbers.size() * job_.records->bytes();
  }

  bool is_expected(Ranks numbers, std::uint64_t offset, std::span<const char> text) const override {
    return job_.records->has_at(numbers.first * job_.records->bytes() + offset, text);
  }

  RecordJob job_;
  std::optional<int> helpers_;
};

// What a user's reader gets cannot be seen from here. So the writer is verified through a pipe that
// the suite reads, and the reader then has to take the same output without failing.
void verify_records(const RecordJob& job) {
  const Ranks all{0, state_count(job.n)};
  const std::size_t bytes = job.records->bytes();
  job.records->text();
  std::uint64_t arrived = 0;
  read_back(
      job.sink, [&](const Destination& to) { job.feed(all, *job.open(to, all.size()).writer); },
      [&](std::span<const char> text) {
        if (!job.records->has_at(arrived, text)) {
          while (job.records->has_at(arrived++, text.first(1))) text = text.subspan(1);
          throw Error(fmt::format("wrong result: record {} differs", (arrived - 1) / bytes + 1));
        }
        arrived += text.size();
      });
  if (arrived != all.size() * bytes) {
    throw Error(fmt::format("wrong result: {} bytes arrived, not {}", arrived, all.size() * bytes));
  }
  if (!job.sink.reader.empty()) time_once(*work_factory<RecordOutput>(job)(), all);
}

Row record_row(const RecordJob& job) {
  const Rank count = state_count(job.n);
  const std::size_t bytes = job.records->bytes();
  return {
      .name = fmt::format("record/{}/{}/bytes:{}/n:{}", job.writer->name, job.sink.name(), bytes,
                          job.n),
      .n = job.n,
      .items = count,
      .bytes = count * bytes,
      .wall_clock = true,
      .writes_output = true,
      .slicing = output_slicing(job.writer->name, job.sink, count, bytes),
      .require =
          [=] {
            require_sink(job.sink, count * bytes,
                         [&](const Destination& to) { job.open(to, count); });
          },
      .verify = [job] { verify_records(job); },
      .make_work = work_factory<RecordOutput>(job),
      .buffer_sizes = buffer_sizes_for(job.writer->name, job.sink.kind, true),
      .with_buffer =
          [job](std::size_t buffer_bytes) {
            return record_row({job.records, job.writer, job.sink, job.n, buffer_bytes});
          },
  };
}

// A row has enough records for its sink to reach a steady rate. A user's reader gets fewer, since
// it may be a hundred times slower than the suite's, and so does a writer that makes a system call
// for each.
int size_for(const WriterKind& writer, const OutputSink& sink, std::size_t record_bytes) {
  const std::uint64_t most_bytes = sink.reader.empty() ? 64 * mib : 8 * mib;
  const int n = static_cast<int>(std::bit_width(most_bytes / record_bytes)) - 1;
  return std::clamp(n, 1, writer.call_per_line ? 16 : 22);
}

}  // namespace

Family record_family(const Settings& settings) {
  const auto records =
      std::make_shared<Records>(settings.record_bytes.value_or(default_record_bytes));
  Family family{
      .name = "record",
      .title = "Writers, on your own output",
      .lead =
          "Each writer gets the same 2^n records, with one call for each. Where the reader is the "
          "limit, the writers tie, and differ only in the CPU time that they use.",
      .contestants = contestants_from(settings.writers),
      .usual = "stdio",
  };
  set_code(family.contestants, writer_code);
  const bool has_reader = !settings.reader.empty();
  for (const SinkKind kind : {SinkKind::pipe, SinkKind::file, SinkKind::synced}) {
    if (has_reader && kind != SinkKind::pipe) continue;
    const OutputSink sink{kind, settings.scratch, settings.reader};
    const std::string place = has_reader ? settings.reader : std::string(sink.in_words());
    family.jobs.push_back({
        .key = fmt::format("record-{}", sink.name()),
        .title = fmt::format("Write {}-byte records to {}", records->bytes(), place),
        .rows =
            fmt::format("record/{{contestant}}/{}/bytes:{}/n:{{n}}", sink.name(), records->bytes()),
        .ceiling = has_reader ? "" : sink.ceiling(),
    });
    for (const WriterKind& writer : settings.writers) {
      if (!sink.suits(writer)) continue;
      const int n = size_for(writer, sink, records->bytes());
      family.rows.push_back(record_row({records, &writer, sink, n}));
    }
  }
  return family;
}

}  // namespace gray::suite
