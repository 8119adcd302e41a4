#include "gray/threads.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include "fresh_process.hpp"

namespace gray::testing {
namespace {

void expect_refusal_under(const char* variable, const char* value, const char* cause) {
  setenv(variable, value, 1);
  expect_refusal_in_fresh_process([] { require_threads(3); }, cause);
  unsetenv(variable);
}

TEST(RequireThreads, RefusesDynamicTeams) {
  expect_refusal_under("OMP_DYNAMIC", "true", "3 threads: OMP_DYNAMIC is true");
}

TEST(RequireThreads, RefusesWhereNoRegionMayBeActive) {
  expect_refusal_under("OMP_MAX_ACTIVE_LEVELS", "0", "OMP_MAX_ACTIVE_LEVELS is 0");
}

TEST(RequireThreads, RefusesMoreThanTheLimit) {
  expect_refusal_under("OMP_THREAD_LIMIT", "2", "OMP_THREAD_LIMIT is 2");
}

TEST(RestThreads, LeavesRegionsAndForksWorking) {
  for (const int threads : {1, 2, 5, 2}) {
    rest_threads();
    rest_threads();
    const pid_t child = fork();
    if (child == 0) _exit(0);
    int status = 1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_NO_THROW(require_threads(threads));
  }
}

}  // namespace
}  // namespace gray::testing
