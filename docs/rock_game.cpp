// The Rock Game: reads N, and prints all 2^N lines of O and X, one change at a time, from all O
// back to all O. Lines gather in a block, which is written whenever it is full.
#include <cstdio>
#include <cstring>

static char block[1 << 16];

int main() {
  int n = 0;
  if (std::scanf("%d", &n) != 1 || n < 1 || n > 30) {
    std::fputs("N must be a number from 1 to 30\n", stderr);
    return 2;
  }
  char line[32];
  std::memset(line, 'O', sizeof line);
  line[n] = '\n';

  std::size_t used = 0;
  for (int step = 1; step <= (1 << n) + 1; ++step) {
    if (used + sizeof line > sizeof block) {
      std::fwrite(block, 1, used, stdout);
      used = 0;
    }
    std::memcpy(block + used, line, sizeof line);  // a fixed size needs no call
    used += n + 1;

    // Each zero at the end of the step's number moves the change one letter to the left.
    int column = n - 1;
    for (int rest = step; rest % 2 == 0 && column > 0; rest /= 2) --column;
    line[column] = line[column] == 'O' ? 'X' : 'O';
  }
  std::fwrite(block, 1, used, stdout);
  return std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
}
