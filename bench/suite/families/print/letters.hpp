// The Rock Game's 2^n + 1 lines, printed as people print them. To use one, copy it with flip().
#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <cstring>
#include <iostream>
#include <string>

namespace letters {

// Turns line i - 1 into line i. The step that closes the walk flips the first letter.
inline void flip(std::string& line, int i) {
  const int column = static_cast<int>(line.size()) - 1 - __builtin_ctz(i);
  line[column < 0 ? 0 : column] ^= 'O' ^ 'X';
}

// With "%s\n", compilers call puts instead.
inline void with_printf(int n) {
  std::string line(n, 'O');
  for (int i = 0; i <= 1 << n; flip(line, ++i)) std::printf("%.*s\n", n, line.c_str());
}

inline void with_setvbuf(int n) {
  static char buffer[1 << 16];
  std::setvbuf(stdout, buffer, _IOFBF, sizeof buffer);  // before any output
  std::string line(n, 'O');
  for (int i = 0; i <= 1 << n; flip(line, ++i)) std::printf("%.*s\n", n, line.c_str());
}

inline void with_puts(int n) {
  std::string line(n, 'O');
  for (int i = 0; i <= 1 << n; flip(line, ++i)) std::puts(line.c_str());
}

inline void with_putchar(int n) {
  std::string line(n, 'O');
  for (int i = 0; i <= 1 << n; flip(line, ++i)) {
    for (const char letter : line) std::putchar(letter);
    std::putchar('\n');
  }
}

inline void with_putchar_unlocked(int n) {
  std::string line(n, 'O');
  for (int i = 0; i <= 1 << n; flip(line, ++i)) {
    for (const char letter : line) putchar_unlocked(letter);
    putchar_unlocked('\n');
  }
}

inline void with_cout(int n) {
  std::string line(n, 'O');
  for (int i = 0; i <= 1 << n; flip(line, ++i)) std::cout << line << '\n';
}

inline void with_cout_endl(int n) {
  std::string line(n, 'O');
  for (int i = 0; i <= 1 << n; flip(line, ++i)) std::cout << line << std::endl;
}

inline void with_cout_unsynced(int n) {
  std::ios::sync_with_stdio(false);  // before any input or output
  std::string line(n, 'O');
  for (int i = 0; i <= 1 << n; flip(line, ++i)) std::cout << line << '\n';
}

inline void with_fmt_print(int n) {
  std::string line(n, 'O');
  for (int i = 0; i <= 1 << n; flip(line, ++i)) fmt::print("{}\n", line);
}

inline void with_fwrite(int n) {
  char* const text = new char[((std::size_t{1} << n) + 1) * (n + 1)];
  char* end = text;
  std::string line(n, 'O');
  for (int i = 0; i <= 1 << n; flip(line, ++i)) {
    std::memcpy(end, line.data(), n);
    end += n;
    *end++ = '\n';
  }
  std::fwrite(text, 1, end - text, stdout);
  delete[] text;
}

inline void with_fwrite_blocks(int n) {
  static char block[1 << 16];
  char* end = block;
  std::string line(n, 'O');
  for (int i = 0; i <= 1 << n; flip(line, ++i)) {
    if (block + sizeof block - end <= n) {
      std::fwrite(block, 1, end - block, stdout);
      end = block;
    }
    std::memcpy(end, line.data(), n);
    end += n;
    *end++ = '\n';
  }
  std::fwrite(block, 1, end - block, stdout);
}

}  // namespace letters
