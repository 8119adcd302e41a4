// A sink is where a row's output goes: /dev/null, a pipe or a file. A new one is opened for each
// iteration or slice, and is gone after it. (The library's gray::Sink takes states, not bytes.)
#pragma once

#include <array>
#include <vector>

#include "gray/writer.hpp"
#include "suite/harness/work.hpp"

namespace gray::suite {

enum class SinkKind {
  null,    ///< /dev/null, which never reads the bytes.
  pipe,    ///< Timed until a process that read(2)s every byte has finished.
  file,    ///< A new file, timed through close.
  synced,  ///< A new file, timed through fdatasync and close.
};

struct OutputSink {
  SinkKind kind;
  std::string scratch;   ///< The folder in which files are created.
  std::string reader{};  ///< A shell command that reads a timed pipe, in place of the suite.

  std::string_view name() const;
  std::string_view in_words() const;
  /// The name of the ceiling row for this sink.
  std::string ceiling() const;
  bool is_file() const { return kind == SinkKind::file || kind == SinkKind::synced; }
  /// False for a pair that can never work, such as mmap and a pipe. Such a pair has no rows.
  bool suits(const WriterKind& writer) const;
};

inline constexpr std::array sink_kinds{SinkKind::null, SinkKind::pipe, SinkKind::file,
                                       SinkKind::synced};

using Produce = std::function<void(const Destination&)>;
using Inspect = std::function<void(std::span<const char>)>;

/// Throws Unavailable if the sink has no room for `bytes`. It also opens the sink and calls
/// `probe`, which may throw Unavailable for reasons of its own.
void require_sink(const OutputSink& sink, std::uint64_t bytes, const Produce& probe);

/// Calls `produce` on a new sink, and passes everything that arrived there to `inspect`, in order.
/// Nothing can be read back from /dev/null.
void read_back(const OutputSink& sink, const Produce& produce, const Inspect& inspect);

/// The base of all work that writes lines to a sink; a step is a line. It opens the sink before the
/// clock starts, times produce() and the closing of the sink, and then checks what arrived.
class SinkWork : public Work {
 public:
  explicit SinkWork(OutputSink sink);
  ~SinkWork() override;

  void prepare(Ranks lines) final;
  void run(Ranks lines, Stopwatch& watch);
  /// Throws unless the right number of bytes arrived, and a sample of them is right.
  void check(Ranks lines) final;
  /// Measured by the reader of a pipe, if the output was long enough.
  std::optional<Stopwatch::Clock::duration> steady_time() const final { return steady_time_; }

 private:
  struct Transfer;

  /// These run before and after produce(), and are not timed.
  virtual void before(const Destination& /*to*/) {}
  virtual void after() {}
  virtual void produce(Ranks lines, const Destination& to, Stopwatch& watch) = 0;
  virtual std::uint64_t bytes_of(Ranks lines) const = 0;
  /// Whether the output for those lines should have `text` at that byte offset. It must not
  /// allocate memory, because it is also called in a forked process.
  virtual bool is_expected(Ranks lines, std::uint64_t offset, std::span<const char> text) const = 0;

  OutputSink sink_;
  std::unique_ptr<Transfer> transfer_;
  std::optional<Stopwatch::Clock::duration> steady_time_;
};

struct Pipe {
  Pipe();
  File reading;
  File writing;
};

/// Calls `read(fd)`, and then drains the pipe even if that threw, so that the pipe's writer does
/// not block for ever.
template <class Read>
auto read_to_end(const File& pipe, Read read) {
  const auto drain = [](const File* file) {
    for (std::vector<char> rest(64 * 1024); read_some(file->fd(), "the pipe", rest) != 0;) {
    }
  };
  const std::unique_ptr<const File, decltype(drain)> at_exit(&pipe, drain);
  return read(pipe.fd());
}

}  // namespace gray::suite
