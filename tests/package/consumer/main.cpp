// Uses the header-only core, and enough of the library to need all of its dependencies.
#include <gray/core.hpp>
#include <gray/emit.hpp>

static_assert(gray::encode(5U) == 7U);

// NOLINTNEXTLINE(bugprone-exception-escape): a failure should end the test loudly.
int main() {
  const gray::OpenWriter out = gray::open_writer("auto", {1, "standard output"});
  gray::emit({.spelling = {3}, .ranks = gray::closed_walk(3), .threads = 2}, *out.writer);
}
