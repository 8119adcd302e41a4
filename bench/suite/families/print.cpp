// print/<method>/<sink>/n:N: a whole printing loop as a person writes it, in a process of its own.
// The loops are in print/.
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gray/core.hpp"
#include "gray/emit.hpp"
#include "gray/error.hpp"
#include "gray/verify.hpp"
#include "suite/families/print/letters.hpp"
#include "suite/families/print/numbers.hpp"
#include "suite/harness/expected_states.hpp"
#include "suite/harness/family.hpp"
#include "suite/sinks/output_sink.hpp"

namespace gray::suite {
namespace {

constexpr std::array sinks{SinkKind::pipe, SinkKind::file, SinkKind::null};

// The manual's table compares every other method with the first.
constexpr PrintMethod own_methods[] = {
    {"printf", letters::with_printf, numbers::with_printf, R"(printf("%d\n", x))",
     "a format string, read again for every line"},
    {"setvbuf", letters::with_setvbuf, numbers::with_setvbuf,
     R"(setvbuf(stdout, buffer, _IOFBF, 1 << 16); printf("%d\n", x))",
     "printf, with a buffer of 64 KiB"},
    {"puts", letters::with_puts, numbers::with_puts, "puts(to_string(x).c_str())",
     "a string a line, with no format to read"},
    {"putchar", letters::with_putchar, numbers::with_putchar, "putchar(digit)",
     "a library call for each character"},
    {"putchar_unlocked", letters::with_putchar_unlocked, numbers::with_putchar_unlocked,
     "putchar_unlocked(digit)", "a store into stdio's buffer for each character"},
    {"cout", letters::with_cout, numbers::with_cout, R"(cout << x << '\n')",
     "cout as it comes, which hands every piece on to stdio"},
    {"cout_endl", letters::with_cout_endl, numbers::with_cout_endl, "cout << x << endl",
     "cout, with a system call a line", true},
    {"cout_unsynced", letters::with_cout_unsynced, numbers::with_cout_unsynced,
     R"(ios::sync_with_stdio(false); cout << x << '\n')", "cout, with a buffer of its own"},
    {"fmt_print", letters::with_fmt_print, numbers::with_fmt_print, R"(fmt::print("{}\n", x))",
     "fmt's formatting, and an fwrite a line"},
    {"fwrite", letters::with_fwrite, numbers::with_fwrite,
     R"(end = to_chars(end, end + 10, x).ptr; *end++ = '\n';  // one fwrite at the end)",
     "the whole text in a hand-made buffer, and one fwrite"},
    {"fwrite_blocks", letters::with_fwrite_blocks, numbers::with_fwrite_blocks,
     R"(end = to_chars(end, end + 10, x).ptr; *end++ = '\n';  // fwrite every 64 KiB)",
     "a hand-made buffer of 64 KiB, written whenever it is full"},
};

std::span<const PrintMethod> methods_for(const Settings& settings) {
  if (settings.print_methods.empty()) return own_methods;
  return settings.print_methods;
}

std::uint64_t walk_bytes(Spelling spelling) {
  return text_size(spelling, 0, closed_walk(spelling.n));
}

std::string_view expected_text(Spelling spelling) {
  static std::map<std::pair<int, Format>, std::string> texts;
  std::string& text = texts[{spelling.n, spelling.format}];
  if (text.empty()) {
    text.reserve(walk_bytes(spelling));
    for (Rank rank = 0; rank <= state_count(spelling.n); ++rank) {
      text.append(spell(encode(rank & state_mask(spelling.n)), spelling)).push_back('\n');
    }
  }
  return text;
}

struct PrintJob {
  std::string program;
  Spelling spelling;
  OutputSink sink;
};

class Printing : public SinkWork {
 public:
  explicit Printing(const PrintJob& job)
      : SinkWork(job.sink), job_(job), expected_(expected_text(job.spelling)) {}

  std::map<std::string, double> counters() const override {
    return {{"child_cpu_time", cpu_time_.count() / runs_}};
  }

 private:
  void before(const Destination& to) override { program_.emplace(job_.program, to); }
  void produce(Ranks /*lines*/, const Destination& /*to*/, Stopwatch& /*watch*/) override {
    cpu_time_ += program_->run(job_.spelling.n);
    ++runs_;
  }
  void after() override { program_.reset(); }

  std::uint64_t bytes_of(Ranks /*lines*/) const override { return expected_.size(); }
  bool is_expected(Ranks /*lines*/, std::uint64_t offset,
                   std::span<const char> text) const override {
    return offset <= expected_.size() &&
           expected_.substr(offset).starts_with({text.data(), text.size()});
  }

  PrintJob job_;
  std::string_view expected_;
  std::optional<WaitingProgram> program_;
  std::chrono::duration<double> cpu_time_{};
  int runs_ = 0;
};

// The output must pass the property checker, and must also equal the text that timed runs are
// compared with.
void verify_printing(const PrintJob& job) {
  // Nothing can be read back from /dev/null, so a row that prints there is verified through a pipe.
  const OutputSink sink =
      job.sink.kind == SinkKind::null ? OutputSink{SinkKind::pipe, {}} : job.sink;
  std::string text;
  text.reserve(walk_bytes(job.spelling));
  read_back(
      sink, [&](const Destination& to) { WaitingProgram(job.program, to).run(job.spelling.n); },
      [&](std::span<const char> piece) { text.append(piece.data(), piece.size()); });

  const File copy(memfd_create("printed", MFD_CLOEXEC));
  write_all_at({copy.fd(), "a copy of the text"}, text, 0);
  const Verdict verdict = verify({copy.fd(), "a copy of the text"}, job.spelling, {}, true);
  if (!verdict.valid) throw Error("wrong result: " + verdict.message);
  if (text != expected_text(job.spelling)) throw Error("wrong result: not the reflected walk");
}

Row print_row(const PrintJob& job, Presets presets) {
  const int n = job.spelling.n;
  const std::uint64_t bytes = walk_bytes(job.spelling);
  return {
      .name = fmt::format("{}/{}/n:{}", job.program, job.sink.name(), n),
      .n = n,
      .items = state_count(n),
      .bytes = bytes,
      .label = job.sink.kind == SinkKind::null ? "(never read)" : "",
      .presets = presets,
      .wall_clock = true,
      .writes_output = true,
      .slicing = {.steps = state_count(n),
                  .min_steps = state_count(n),
                  .kinds = SliceKinds::all_alike},
      .require =
          [=] {
            require_memory_to_verify(n, nullptr, 3 * bytes);
            require_sink(job.sink, bytes, [](const Destination& /*to*/) {});
          },
      .verify = [job] { verify_printing(job); },
      .make_work = work_factory<Printing>(job),
  };
}

// The walk must be long enough that waking the child process is a small part of the time, and short
// enough for the slowest method.
Sizes sizes_for(const PrintMethod& method, SinkKind sink) {
  const int n = method.call_per_line ? 14 : 18;
  Sizes sizes{.standalone = {n}};
  if (sink != SinkKind::null) sizes.full = {n};
  if (sink == SinkKind::pipe) sizes.quick = {method.call_per_line ? 11 : 15};
  return sizes;
}

void add_text(const Settings& settings, Family& family, Format format) {
  const bool decimal = format == Format::dec;
  const std::string_view text = decimal ? "numbers" : "letters";
  const std::string_view suffix = decimal ? "_dec" : "";
  for (const SinkKind kind : sinks) {
    const OutputSink sink{kind, {}};
    family.jobs.push_back({fmt::format("print-{}-{}", text, sink.name()),
                           fmt::format("Print {} to {}", text, sink.in_words()),
                           fmt::format("print/{{contestant}}{}/{}/n:{{n}}", suffix, sink.name()),
                           // A program that prints does not enlarge its pipe.
                           kind == SinkKind::pipe ? "limit/pipe_default" : sink.ceiling(),
                           kind == SinkKind::pipe ? Prominence::headline : Prominence::shown});
    if (!decimal) {
      family.jobs.back().note =
          "The code shown prints a number x; for letters, it makes the same calls on a string.";
    }
  }
  for (const PrintMethod& method : methods_for(settings)) {
    const Program program{fmt::format("print/{}{}", method.name, suffix),
                          decimal ? method.numbers : method.letters,
                          method.call_per_line ? 20 : 24};
    family.programs.push_back(program);
    for (const SinkKind sink : sinks) {
      for (const Size& size : settings.sizes_or(sizes_for(method, sink))) {
        if (size.n > program.max_n) continue;
        family.rows.push_back(
            print_row({program.name, {size.n, format}, {sink, settings.scratch}}, size.presets));
      }
    }
  }
}

}  // namespace

Family print_family(const Settings& settings) {
  Family family{
      .name = "print",
      .title = "Everyday printing",
      .lead =
          "Each row is a whole printing loop as a person writes it, formatting included, in a "
          "fresh process. It prints the states as letters O and X, or as decimal numbers.",
      .usual = "printf",
      .counters = {"child_cpu_time"},
  };
  for (const PrintMethod& method : methods_for(settings)) {
    family.contestants.push_back(
        {.name = method.name, .summary = method.summary, .code = method.code});
  }
  add_text(settings, family, Format::ox);
  add_text(settings, family, Format::dec);
  return family;
}

}  // namespace gray::suite
