// gray rocks: The Rock Game (USACO March 2010), as its judge runs it.
#include "commands.hpp"
#include "gray/emit.hpp"
#include "judge.hpp"
#include "output.hpp"

namespace gray::cli {
namespace {

Exit run(const Arguments& arguments) {
  const auto n = static_cast<int>(Judge().read("N", 1, 15));
  const Emission job = resolve({.spelling = {n}, .ranks = closed_walk(n)});
  Output output(arguments);
  emit(job, *open_writer("auto", output.destination(), {.total_bytes = job.bytes()}).writer);
  output.commit();
  return Exit::done;
}

}  // namespace

Command rocks_command() {
  return {
      "rocks",
      "The Rock Game: read N, from 1 to 15, and write a closed walk",
      {},
      run,
      {"echo 3 | gray rocks"},
  };
}

}  // namespace gray::cli
