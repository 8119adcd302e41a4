#include "suite/suite.hpp"

#include <fmt/format.h>

#include <csignal>
#include <set>

#include "gray/error.hpp"
#include "suite/families/workload_family.hpp"
#include "suite/harness/context.hpp"
#include "suite/harness/description.hpp"
#include "suite/harness/repetitions.hpp"
#include "suite/harness/turns.hpp"

namespace gray::suite {
namespace {

std::vector<Program> programs_of(std::span<const Family> families) {
  std::vector<Program> programs;
  for (const Family& family : families) {
    programs.insert(programs.end(), family.programs.begin(), family.programs.end());
  }
  return programs;
}

// The suite's contestants of one kind, followed by the user's own if there is one.
template <class Kind>
std::vector<Kind> with_own(std::span<const Kind> list, const Kind* own) {
  std::vector<Kind> all(list.begin(), list.end());
  if (own != nullptr) all.push_back(*own);
  return all;
}

// Two rows of one name could not be told apart. Only a user's own file can cause that.
void require_distinct_names(std::span<const Family> families) {
  for (const Family& family : families) {
    std::set<std::string> names;
    for (const Contestant& each : family.contestants) {
      if (names.insert(each.name).second) continue;
      throw Error(fmt::format("the suite has a contestant named {}; give your file another name",
                              each.name));
    }
  }
}

bool run_rows(std::span<char*> words, Settings settings) {
  Flags flags(words, settings);
  const std::vector<WriterKind> all_writers = with_own(settings.writers, settings.own_writer);
  const std::vector<Strategy> all_strategies = with_own(settings.strategies, settings.own_strategy);
  settings.writers = all_writers;
  settings.strategies = all_strategies;
  if (flags.examples()) {
    print_examples(find_named(workloads(), *flags.examples(), "workload"), settings);
    return true;
  }
  // A program is started anew for every sample, and needs no rows. The smallest are made fastest.
  if (flags.program()) settings.sizes = {1};
  const std::vector<Family> families = make_families(settings);
  if (settings.own_writer || settings.own_strategy) require_distinct_names(families);
  if (flags.program()) {
    serve(find_named(programs_of(families), *flags.program(), "program"));
    return true;
  }
  if (flags.turns()) {
    take_turns(*flags.turns(), families);
    return true;
  }
  record_context(settings);
  if (flags.describes()) {
    print_description(families);
    return true;
  }
  return run_repetitions(families, flags);
}

}  // namespace

int run(int argc, char** argv, Settings settings) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit is then a failed write, which a row reports
  discard_output_on_signals();
  reserve_standard_descriptors();
  try {
    if (run_rows({argv, argv + argc}, std::move(settings))) return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "bench_gray: {}\n", error.what());
  }
  return 2;
}

}  // namespace gray::suite
