// For tests that change their process for good, or need OpenMP to read the environment again.
#pragma once

#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>

#include "gray/error.hpp"

namespace gray::testing {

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
