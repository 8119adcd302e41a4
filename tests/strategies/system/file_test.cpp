#include "gray/file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "fresh_process.hpp"

namespace gray::testing {
namespace {

Destination new_pipe(std::array<File, 2>& owners) {
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe(ends.data()), 0);
  owners = {File(ends[0]), File(ends[1])};
  return {ends[1], "the pipe"};
}

TEST(RequireLargePipe, EnlargesAPipeAndRefusesAnythingElse) {
  std::array<File, 2> ends;
  const Destination to = new_pipe(ends);
  require_large_pipe(to);
  EXPECT_EQ(fcntl(to.fd, F_GETPIPE_SZ), 1 << 20);
  EXPECT_THROW(require_large_pipe({File("/dev/null", O_WRONLY).fd(), "null"}), Unavailable);
}

TEST(RequireLargePipe, NamesTheLimitsThatKeepItSmall) {
  expect_refusal_in_fresh_process(
      [] {
        std::array<File, 2> ends;
        fail_system_call(SYS_fcntl, 1, F_SETPIPE_SZ, EPERM);  // as past fs.pipe-max-size
        require_large_pipe(new_pipe(ends));
      },
      "the pipe holds [0-9]+ bytes, and is refused 1 MiB: .*pipe-max-size");
}

TEST(FileSizeLimit, AllowsTheLimitAndNoMore) {
  const File null("/dev/null", O_WRONLY);
  const Destination to(null.fd(), "output");
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit lower{1 << 30, usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &lower), 0);
  EXPECT_NO_THROW(check_file_size_limit(to, 1 << 30));
  EXPECT_THROW(check_file_size_limit(to, (1 << 30) + 1), std::system_error);
  setrlimit(RLIMIT_FSIZE, &usual);
}

}  // namespace
}  // namespace gray::testing
