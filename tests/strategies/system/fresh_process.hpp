// For tests that change their process for good, or need OpenMP to read the environment again.
#pragma once

#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "gray/error.hpp"

namespace gray::testing {

/// From now on that call fails with `code` if its argument at `place` is `value`. It stands in for
/// limits that are the whole machine's, or that only some kernels have.
inline void fail_system_call(std::uint32_t call, std::uint32_t place, std::uint32_t value,
                             std::uint32_t code) {
  const auto argument =
      static_cast<std::uint32_t>(offsetof(seccomp_data, args) + place * sizeof(std::uint64_t));
  std::array<sock_filter, 6> rules{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, argument),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | code),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog program{rules.size(), rules.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

/// Makes the request in a new process, which must refuse it with a message that matches `cause`.
template <class Request>
void expect_refusal_in_fresh_process(Request request, const char* cause) {
  const auto ask = [&request] {
    try {
      request();
    } catch (const Unavailable& reason) {
      std::fputs(reason.what(), stderr);
      std::_Exit(2);
    }
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(ask(), ::testing::ExitedWithCode(2), cause);
}

}  // namespace gray::testing
