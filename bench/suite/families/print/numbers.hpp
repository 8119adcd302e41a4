// The closed walk's 2^n + 1 states in decimal, printed as people print numbers. To use one, copy it
// with state().
#pragma once

#include <fmt/core.h>

#include <charconv>
#include <cstdio>
#include <iostream>
#include <string>

namespace numbers {

// The number on line i. Line 2^n closes the walk at 0.
inline int state(int n, int i) { return i == 1 << n ? 0 : i ^ (i >> 1); }

inline void with_printf(int n) {
  for (int i = 0; i <= 1 << n; ++i) std::printf("%d\n", state(n, i));
}

inline void with_setvbuf(int n) {
  static char buffer[1 << 16];
  std::setvbuf(stdout, buffer, _IOFBF, sizeof buffer);  // before any output
  for (int i = 0; i <= 1 << n; ++i) std::printf("%d\n", state(n, i));
}

inline void with_puts(int n) {
  for (int i = 0; i <= 1 << n; ++i) std::puts(std::to_string(state(n, i)).c_str());
}

inline void with_putchar(int n) {
  for (int i = 0; i <= 1 << n; ++i) {
    unsigned char digits[10];
    int count = 0;
    for (unsigned x = state(n, i); x != 0 || count == 0; x /= 10) digits[count++] = x % 10;
    while (count != 0) std::putchar('0' + digits[--count]);
    std::putchar('\n');
  }
}

inline void with_putchar_unlocked(int n) {
  for (int i = 0; i <= 1 << n; ++i) {
    unsigned char digits[10];
    int count = 0;
    for (unsigned x = state(n, i); x != 0 || count == 0; x /= 10) digits[count++] = x % 10;
    while (count != 0) putchar_unlocked('0' + digits[--count]);
    putchar_unlocked('\n');
  }
}

inline void with_cout(int n) {
  for (int i = 0; i <= 1 << n; ++i) std::cout << state(n, i) << '\n';
}

inline void with_cout_endl(int n) {
  for (int i = 0; i <= 1 << n; ++i) std::cout << state(n, i) << std::endl;
}

inline void with_cout_unsynced(int n) {
  std::ios::sync_with_stdio(false);  // before any input or output
  for (int i = 0; i <= 1 << n; ++i) std::cout << state(n, i) << '\n';
}

inline void with_fmt_print(int n) {
  for (int i = 0; i <= 1 << n; ++i) fmt::print("{}\n", state(n, i));
}

inline void with_fwrite(int n) {
  char* const text = new char[((std::size_t{1} << n) + 1) * 11];  // ten digits and a newline
  char* end = text;
  for (int i = 0; i <= 1 << n; ++i) {
    end = std::to_chars(end, end + 10, state(n, i)).ptr;
    *end++ = '\n';
  }
  std::fwrite(text, 1, end - text, stdout);
  delete[] text;
}

inline void with_fwrite_blocks(int n) {
  static char block[1 << 16];
  char* end = block;
  for (int i = 0; i <= 1 << n; ++i) {
    if (block + sizeof block - end <= 10) {
      std::fwrite(block, 1, end - block, stdout);
      end = block;
    }
    end = std::to_chars(end, end + 10, state(n, i)).ptr;
    *end++ = '\n';
  }
  std::fwrite(block, 1, end - block, stdout);
}

}  // namespace numbers
