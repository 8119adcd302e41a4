#include "suite/outlet.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "gray/error.hpp"
#include "gray/memory.hpp"

namespace gray::suite {
namespace {

constexpr std::size_t read_bytes = 128 * kib;             // as cat(1) reads
constexpr std::uint64_t most_file_bytes = 8'000'000'000;  // n=28

// One use of an outlet.
class Opened {
 public:
  explicit Opened(const Outlet& outlet) : outlet_(outlet) {
    if (outlet.kind == Outlet::Kind::null) {
      writing_ = File("/dev/null", O_WRONLY);
    } else if (outlet.kind == Outlet::Kind::pipe) {
      Pipe pipe;
      reading = std::move(pipe.reading);
      writing_ = std::move(pipe.writing);
    } else {
      open_nameless_file();
    }
  }

  Destination destination() const {
    return {writing_.fd(), fmt::format("the {} sink", outlet_.name())};
  }

  void close() {
    const std::string name = destination().name;
    if (outlet_.kind == Outlet::Kind::synced && fdatasync(writing_.fd()) != 0) {
      throw_errno("cannot sync", name);
    }
    writing_.close(name);
  }
  void abandon() { writing_ = File(); }

  File reading;  // for a file it also keeps the pages, so that freeing them is not timed

 private:
  // The file has a name only while signals wait, so that no way of ending leaves it behind.
  void open_nameless_file() {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    std::string path = outlet_.scratch + "/gray-scratch-XXXXXX";
    reading = File(mkostemp(path.data(), O_CLOEXEC));
    if (reading.fd() >= 0) writing_ = File(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    const std::error_code cause(errno, std::generic_category());
    if (reading.fd() >= 0) unlink(path.c_str());
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (writing_.fd() < 0) {
      throw Unavailable("cannot create a file in the scratch folder: " + cause.message());
    }
  }

  const Outlet& outlet_;
  File writing_;
};

// A process, not a thread: its CPU time is not the writer's, and the writer's changes to its own
// page tables must not interrupt it.
class PipeReader {
 public:
  PipeReader(Opened& pipe, std::uint64_t bytes) : pipe_(pipe), pid_(fork()) {
    if (pid_ < 0) throw_errno("cannot start", "the pipe's reader");
    team_.spread(pid_ == 0 ? 1 : 0);
    if (pid_ == 0) {
      pipe.abandon();
      alignas(4096) static std::array<char, read_bytes> buffer;
      for (ssize_t got = 0; (got = read(pipe.reading.fd(), buffer.data(), read_bytes)) > 0;) {
        bytes -= got;
      }
      _exit(bytes == 0 ? 0 : 1);
    }
    pipe.reading = File();
  }
  PipeReader(const PipeReader&) = delete;
  PipeReader& operator=(const PipeReader&) = delete;
  ~PipeReader() {
    pipe_.abandon();
    if (pid_ > 0) got_everything();
  }

  bool got_everything() {
    int status = 1;
    waitpid(std::exchange(pid_, 0), &status, 0);
    return status == 0;
  }

 private:
  Opened& pipe_;
  Team team_;
  pid_t pid_;
};

void inspect_all(int fd, const Inspect& inspect) {
  std::vector<char> buffer(read_bytes);
  while (const std::size_t got = read_some(fd, "the sink", buffer)) inspect({buffer.data(), got});
}

// In a virtual machine, memory that the guest has not used lately costs a fault in the host, which
// makes a file several times slower at random. Pages that a file has just given back cost none.
void warm_page_cache(const Outlet& outlet, std::uint64_t bytes) {
  static const std::vector<char> zeros(256 * kib);
  const Opened opened(outlet);
  for (std::uint64_t done = 0; done < bytes; done += zeros.size()) {
    write_all(opened.destination(),
              std::span(zeros).first(std::min<std::uint64_t>(zeros.size(), bytes - done)));
  }
}

bool has_size(const File& file, std::uint64_t bytes) {
  struct stat status {};
  return fstat(file.fd(), &status) == 0 && static_cast<std::uint64_t>(status.st_size) == bytes;
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot create", "a pipe");
  reading = File(ends[0]);
  writing = File(ends[1]);
}

std::string_view Outlet::name() const {
  constexpr std::array names{"null", "pipe", "file", "synced"};
  return names.at(static_cast<std::size_t>(kind));
}

void require_outlet(const Outlet& outlet, std::uint64_t bytes, const Produce& probe) {
  if (outlet.is_file() && bytes > most_file_bytes) {
    throw Unavailable(fmt::format("it would write {} to disk, and file rows stop at {}",
                                  format_bytes(bytes), format_bytes(most_file_bytes)));
  }
  const Opened opened(outlet);
  if (outlet.is_file()) require_free_space(opened.reading.fd(), "the scratch file", bytes);
  probe(opened.destination());
}

void read_back(const Outlet& outlet, const Produce& produce, const Inspect& inspect) {
  Opened opened(outlet);
  std::future<void> reader;
  if (outlet.kind == Outlet::Kind::pipe) {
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
  if (outlet.is_file()) inspect_all(opened.reading.fd(), inspect);
}

void time_outlet(benchmark::State& state, const Outlet& outlet, std::uint64_t bytes,
                 const Produce& produce) {
  if (outlet.is_file()) warm_page_cache(outlet, bytes);
  while (state.KeepRunning()) {
    state.PauseTiming();
    {
      Opened opened(outlet);
      std::optional<PipeReader> reader;
      if (outlet.kind == Outlet::Kind::pipe) reader.emplace(opened, bytes);
      state.ResumeTiming();
      produce(opened.destination());
      opened.close();
      const bool all_read = !reader || reader->got_everything();
      state.PauseTiming();
      if (!all_read || (outlet.is_file() && !has_size(opened.reading, bytes))) {
        throw Error(fmt::format("wrong result: the sink did not get {} bytes", bytes));
      }
    }
    state.ResumeTiming();
  }
}

}  // namespace gray::suite
