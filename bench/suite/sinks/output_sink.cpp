#include "suite/sinks/output_sink.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <optional>

#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "suite/sinks/pipe_reader.hpp"
#include "suite/sinks/reader_command.hpp"

namespace gray::suite {
namespace {

constexpr std::uint64_t max_file_bytes = 8'000'000'000;  // n=28

// The open descriptors of a sink, for one iteration or slice.
class OpenSink {
 public:
  explicit OpenSink(const OutputSink& sink) : sink_(sink) {
    if (sink.kind == SinkKind::null) {
      writing_ = File("/dev/null", O_WRONLY);
    } else if (sink.kind == SinkKind::pipe) {
      Pipe pipe;
      reading = std::move(pipe.reading);
      writing_ = std::move(pipe.writing);
    } else {
      open_nameless_file();
    }
  }

  Destination destination() const {
    return {writing_.fd(), fmt::format("the {} sink", sink_.name())};
  }

  void close() {
    const std::string name = destination().name;
    if (sink_.kind == SinkKind::synced && fdatasync(writing_.fd()) != 0) {
      throw_errno("cannot sync", name);
    }
    writing_.close(name);
  }
  File& writing() { return writing_; }
  void abandon() { writing_ = File(); }

  // The end to read from. For a file, it also keeps the data alive after the writing end is closed,
  // so that freeing the pages is not timed.
  File reading;

 private:
  // Creates a file and unlinks it at once. Signals are blocked in between, so that Ctrl-C cannot
  // leave the file behind.
  void open_nameless_file() {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    std::string path = sink_.scratch + "/gray-scratch-XXXXXX";
    reading = File(mkostemp(path.data(), O_CLOEXEC));
    if (reading.fd() >= 0) writing_ = File(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    const std::error_code cause(errno, std::generic_category());
    if (reading.fd() >= 0) unlink(path.c_str());
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (writing_.fd() < 0) {
      throw Unavailable("cannot create a file in the scratch folder: " + cause.message());
    }
  }

  const OutputSink& sink_;
  File writing_;
};

void inspect_all(int fd, const Inspect& inspect) {
  std::vector<char> buffer(read_bytes);
  while (const std::size_t got = read_some(fd, "the sink", buffer)) inspect({buffer.data(), got});
}

// Writes and deletes a file of the given size. In a virtual machine, the first use of memory that
// has long been idle causes a fault in the host, which makes writing a file several times slower at
// random. The next file reuses the pages that this one frees, and avoids those faults.
void warm_page_cache(const OutputSink& sink, std::uint64_t bytes) {
  static const std::vector<char> zeros(256 * kib);
  const OpenSink opened(sink);
  for (std::uint64_t done = 0; done < bytes; done += zeros.size()) {
    write_all(opened.destination(),
              std::span(zeros).first(std::min<std::uint64_t>(zeros.size(), bytes - done)));
  }
}

// Warming doubles the time that a row takes, so it is skipped if a file at least as large was
// written in the last half second.
void keep_page_cache_warm(const OutputSink& sink, std::uint64_t bytes) {
  using Clock = Stopwatch::Clock;
  static Clock::time_point cold_from;
  static std::uint64_t warm_bytes = 0;
  if (Clock::now() > cold_from || bytes > warm_bytes) {
    warm_page_cache(sink, bytes);
    warm_bytes = bytes;
  }
  if (bytes == warm_bytes) cold_from = Clock::now() + std::chrono::milliseconds(500);
}

// Checks the file's size, and its contents at evenly spaced places.
bool file_is_expected(const File& file, std::uint64_t bytes, const IsExpected& is_expected) {
  constexpr std::uint64_t samples = 16;
  struct stat status {};
  bool right = fstat(file.fd(), &status) == 0 && std::cmp_equal(status.st_size, bytes);
  std::array<char, sample_bytes> buffer{};
  const auto sample = std::span(buffer).first(std::min<std::uint64_t>(bytes, sample_bytes));
  posix_fadvise(file.fd(), 0, 0, POSIX_FADV_RANDOM);  // or each sample would read far ahead
  for (std::uint64_t i = 0; right && i <= samples; ++i) {
    const std::uint64_t offset = (bytes - sample.size()) * i / samples;
    const ssize_t got = pread(file.fd(), sample.data(), sample.size(), static_cast<off_t>(offset));
    right = got == std::ssize(sample) && is_expected(offset, sample);
  }
  return right;
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot create", "a pipe");
  reading = File(ends[0]);
  writing = File(ends[1]);
}

std::string_view OutputSink::name() const {
  constexpr std::array names{"null", "pipe", "file", "synced"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view OutputSink::in_words() const {
  constexpr std::array words{"/dev/null (never read)", "a pipe", "a file", "a synced file"};
  return words.at(static_cast<std::size_t>(kind));
}

std::string OutputSink::ceiling() const {
  return fmt::format("limit/{}", kind == SinkKind::null ? "store_l2" : name());
}

bool OutputSink::suits(const WriterKind& writer) const {
  if (!writer.only_for) return true;
  if (is_file()) return writer.only_for == Destination::Kind::file;
  if (kind == SinkKind::pipe) return writer.only_for == Destination::Kind::pipe;
  return writer.only_for == Destination::Kind::null;
}

void require_sink(const OutputSink& sink, std::uint64_t bytes, const Produce& probe) {
  if (sink.is_file() && bytes > max_file_bytes) {
    throw Unavailable(fmt::format("it would write {} to disk, and file rows stop at {}",
                                  format_bytes(bytes), format_bytes(max_file_bytes)));
  }
  const OpenSink opened(sink);
  if (sink.is_file()) require_free_space(opened.reading.fd(), "the scratch file", bytes);
  if (sink.kind == SinkKind::pipe) require_large_pipe(opened.destination());
  probe(opened.destination());
}

void read_back(const OutputSink& sink, const Produce& produce, const Inspect& inspect) {
  OpenSink opened(sink);
  std::future<void> reader;
  if (sink.kind == SinkKind::pipe) {
    reader = std::async(std::launch::async, [&] {
      read_to_end(opened.reading, [&inspect](int fd) { inspect_all(fd, inspect); });
    });
  }
  try {
    produce(opened.destination());
    opened.close();
  } catch (...) {
    opened.abandon();  // or the reader would wait for ever
    throw;
  }
  if (reader.valid()) reader.get();
  if (sink.is_file()) inspect_all(opened.reading.fd(), inspect);
}

// What exists from prepare() to check(): the open sink, what should arrive, and a pipe's reader.
struct SinkWork::Transfer {
  Transfer(const OutputSink& sink, std::uint64_t size, IsExpected sampler)
      : opened(sink), to(opened.destination()), bytes(size), is_expected(std::move(sampler)) {
    if (!sink.reader.empty()) {
      command.emplace(sink.reader, std::move(opened.reading));
      command->await_start(to);
    } else if (sink.kind == SinkKind::pipe) {
      reader.emplace(std::move(opened.reading), opened.writing(), bytes, is_expected);
    }
  }

  OpenSink opened;
  Destination to;
  std::uint64_t bytes;
  IsExpected is_expected;
  std::optional<PipeReader> reader;
  std::optional<ReaderCommand> command;
  ReaderReport report{.right = true};
};

SinkWork::SinkWork(OutputSink sink) : sink_(std::move(sink)) {}
SinkWork::~SinkWork() = default;

void SinkWork::prepare(Ranks lines) {
  if (sink_.is_file()) keep_page_cache_warm(sink_, bytes_of(lines));
  transfer_ = std::make_unique<Transfer>(sink_, bytes_of(lines),
                                         std::bind_front(&SinkWork::is_expected, this, lines));
  before(transfer_->to);
}

void SinkWork::run(Ranks lines, Stopwatch& watch) {
  std::optional<ReaderCommand>& command = transfer_->command;
  try {
    produce(lines, transfer_->to, watch);
  } catch (const std::exception&) {
    if (command) command->require_listening(transfer_->to);
    throw;
  }
  if (command) return command->await_end(transfer_->opened.writing());
  if (sink_.kind != SinkKind::null) transfer_->opened.close();
  if (transfer_->reader) transfer_->report = transfer_->reader->await_report();
}

void SinkWork::check(Ranks /*lines*/) {
  after();
  const std::unique_ptr<Transfer> done = std::move(transfer_);
  const bool right = sink_.is_file()
                         ? file_is_expected(done->opened.reading, done->bytes, done->is_expected)
                         : done->report.right;
  steady_time_ = done->report.steady_time;
  if (!right) {
    throw Error(fmt::format("wrong result: the sink did not get the right {} bytes", done->bytes));
  }
}

}  // namespace gray::suite
