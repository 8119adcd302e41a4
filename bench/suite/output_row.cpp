#include "suite/output_row.hpp"

#include <fmt/format.h>

#include "gray/emit.hpp"
#include "suite/reference.hpp"

namespace gray::suite {
namespace {

// /dev/null keeps nothing to read back, so there the bytes are compared as the writer takes them.
class Witness final : public Writer {
 public:
  Witness(Writer& writer, ExpectedText& expected) : writer_(writer), expected_(expected) {}

  std::span<char> acquire(std::size_t wanted) override { return loan_ = writer_.acquire(wanted); }
  void commit(std::size_t used) override {
    expected_.compare_next(loan_.first(used));
    writer_.commit(used);
  }
  void append(std::span<const char> bytes) override {
    expected_.compare_next(bytes);
    writer_.append(bytes);
  }
  void finish() override { writer_.finish(); }

 private:
  Writer& writer_;
  ExpectedText& expected_;
  std::span<char> loan_;
};

int threads_for(const OutputJob& job, const WriterKind& writer) {
  return job.may_use_threads && writer.threaded ? std::min(available_threads(), max_threads) : 1;
}

void verify_output(const OutputJob& job, WriterOptions options) {
  ExpectedText expected(job.n);
  const auto produce = [&](const Destination& to) {
    const OpenWriter opened = job.open(to, options);
    Witness witness(*opened.writer, expected);
    job.feed(job.outlet.kind == Outlet::Kind::null ? witness : *opened.writer,
             threads_for(job, *opened.kind));
  };
  read_back(job.outlet, produce, [&](std::span<const char> text) { expected.compare_next(text); });
  expected.finish();
}

void time_output(benchmark::State& state, const OutputJob& job, WriterOptions options) {
  const WriterKind* used = nullptr;
  time_outlet(state, job.outlet, *options.total_bytes, [&](const Destination& to) {
    const OpenWriter opened = job.open(to, options);
    used = opened.kind;
    job.feed(*opened.writer, threads_for(job, *used));
  });
  state.SetLabel(fmt::format("{}writer={} threads={}{}", job.label, used->name,
                             threads_for(job, *used),
                             job.outlet.kind == Outlet::Kind::null ? " (never read)" : ""));
}

}  // namespace

Row output_row(std::string name, const OutputJob& job) {
  const std::uint64_t bytes = text_size({job.n}, 0, closed_walk(job.n));
  const WriterOptions options{.total_bytes = bytes};
  return {
      .name = std::move(name),
      .n = job.n,
      .items = state_count(job.n),
      .bytes = bytes,
      .wall_clock = true,
      .require =
          [=] {
            require_reference(job.n);
            require_outlet(job.outlet, bytes,
                           [&](const Destination& to) { job.open(to, options); });
          },
      .verify = [=] { verify_output(job, options); },
      .time = [=](benchmark::State& state) { time_output(state, job, options); },
  };
}

}  // namespace gray::suite
