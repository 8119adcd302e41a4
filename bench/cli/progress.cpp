#include "progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdio>

#include "gray/memory.hpp"

namespace gray::cli {

Progress::Progress(const Destination& to, Rank lines, std::uint64_t bytes) {
  if (isatty(STDERR_FILENO) && !isatty(to.fd)) {
    // Where no thread can be had it is deferred, and never runs: the work matters more.
    painter_ = std::async(std::launch::async | std::launch::deferred, &Progress::paint, this, lines,
                          bytes);
  }
}

Progress::~Progress() { stop_.set_value(); }

void Progress::paint(Rank lines, std::uint64_t bytes) {
  using namespace std::chrono_literals;
  const auto begun = std::chrono::steady_clock::now();
  bool painted = false;
  while (stopped_.wait_for(250ms) == std::future_status::timeout) {
    const double share = static_cast<double>(done_) / static_cast<double>(lines);
    // A job in the background must not write over what the user is doing.
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (!(share > 0) || (foreground > 0 && foreground != getpgrp())) continue;
    const double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - begun).count();
    const double made = share * static_cast<double>(bytes);
    const auto left = std::llround(std::ceil(seconds / share - seconds));
    // The cursor goes back to the start, where a message or the prompt can overwrite the line.
    const std::string line =
        fmt::format("{:3.0f}%  {} of {}  {}/s  {}:{:02} left\033[K\r", 100 * share,
                    format_bytes(std::llround(made)), format_bytes(bytes),
                    format_bytes(std::llround(made / seconds)), left / 60, left % 60);
    std::fputs(line.c_str(), stderr);
    painted = true;
  }
  if (painted) std::fputs("\033[K", stderr);
}

}  // namespace gray::cli
