// gray count: how many Gray walks start at all O.
#include "gray/count.hpp"

#include "commands.hpp"
#include "gray/threads.hpp"
#include "options.hpp"
#include "output.hpp"

namespace gray::cli {
namespace {

Exit run(const Arguments& arguments) {
  const int n = read_bits(arguments, max_count_bits);
  start_threads(available_threads());
  print(std::to_string(count_walks(n, !arguments.has("--open")).walks) + "\n");
  return Exit::done;
}

}  // namespace

Command count_command() {
  return {
      "count",
      "Count the closed walks from all O, by search",
      {{"N", "Bits in a state, from 1 to 5"}, {"--open", "Count walks that need not close"}},
      run,
      {"gray count 4", "gray count 4 --open"},
  };
}

}  // namespace gray::cli
