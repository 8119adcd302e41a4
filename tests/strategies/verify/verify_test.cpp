// The reader's quick loop and its tolerant one must agree, wherever a buffer happens to end.
#include "gray/verify.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <random>
#include <utility>

#include "gray/emit.hpp"
#include "support.hpp"
#include "verify/clean_lines.hpp"

namespace gray::testing {
namespace {

Verdict verify_text(std::string_view text, Spelling spelling, bool strict) {
  const File file(memfd_create("walk", 0));
  write_all({file.fd(), "memory"}, text);
  lseek(file.fd(), 0, SEEK_SET);
  return verify({file.fd(), "memory"}, spelling, {}, strict);
}

std::string walk_text(Spelling spelling) {
  StringWriter writer;
  emit({spelling, closed_walk(spelling.n)}, writer);
  return writer.text;
}

void check_clean_line(Spelling spelling, State state) {
  std::string text = letters_of(state, spelling) + std::string(40, spelling.one());
  const auto read = [&]() -> std::optional<State> {
    std::string_view rest = text;
    State value = 0;
    if (CleanLines{spelling, spelling.zero(), false}.read(rest, {&value, 1}) == 0) return {};
    return value;
  };
  ASSERT_EQ(read(), state);
  for (int i = 0; i < 256 * spelling.n; ++i) {
    const auto byte = static_cast<char>(i);
    const char old = std::exchange(text[i / 256], byte);
    ASSERT_EQ(read().has_value(), byte == spelling.zero() || byte == spelling.one());
    text[i / 256] = old;
  }
}

TEST(CleanLines, ReadsEveryWidthAndStopsAtAnyOtherByteInAnyColumn) {
  std::mt19937_64 random(5);
  on_each_target(true, [&random] {
    for (int round = 0; round < 4 * max_bits; ++round) {
      const int n = round / 4 + 1;
      check_clean_line({n, static_cast<Format>(round % 2), static_cast<Order>(round / 2 % 2)},
                       static_cast<State>(random()) & state_mask(n));
    }
  });
}

TEST(Verify, TakesEveryFormatStrictly) {
  for (const Format format : {Format::ox, Format::bits, Format::dec, Format::u32, Format::flips}) {
    for (const int n : {1, 2, 9, 17}) {
      const Verdict verdict = verify_text(walk_text({n, format}), {n, format}, true);
      EXPECT_TRUE(verdict.valid) << verdict.message;
    }
  }
}

TEST(Verify, TakesARandomMixOfSeparatorsAcrossManyBuffers) {
  std::mt19937_64 random(6);
  const std::array<std::string_view, 10> separators{"\n", "\n", "\r\n", "\r",    "\n\n",
                                                    " ",  ", ", ";\t",  "\",\"", " # XO\n"};
  for (const Format format : {Format::ox, Format::dec, Format::flips}) {
    std::string text;
    for (const char c : walk_text({16, format})) {
      text += c == '\n' ? separators.at(random() % separators.size()) : std::string_view(&c, 1);
    }
    EXPECT_TRUE(verify_text(text, {16, format}, false).valid);
    EXPECT_FALSE(verify_text(text, {16, format}, true).valid);
  }
}

TEST(Verify, NamesTheLineOfAnyOneChangedLetter) {
  std::mt19937_64 random(7);
  const std::string good = walk_text({15});
  for (int round = 0; round < 100; ++round) {
    std::string text = good;
    const std::size_t line = random() % closed_walk(15).end;
    char& letter = text[line * 16 + random() % 15];
    // A flipped letter leaves 0 or 2 bits between this state and the one before.
    letter = static_cast<char>(round % 2 == 0 ? '?' : letter ^ 'O' ^ 'X');
    const Verdict verdict = verify_text(text, {15}, round % 4 < 2);
    ASSERT_FALSE(verdict.valid);
    ASSERT_TRUE(verdict.message.starts_with("line " + std::to_string(line + 1) + ":"))
        << verdict.message;
  }
}

TEST(Verify, EndsOnRandomBytesWithAVerdict) {
  std::mt19937_64 random(8);
  const std::string_view alphabet = "OX01ox\n\r ,#[]ab->\xEF\xBB\xBF\xC2\xA0";
  for (int round = 0; round < 1000; ++round) {
    std::string text(random() % (round % 10 == 0 ? 5000 : 40), ' ');
    const std::size_t few = 1 + random() % 4;
    const std::size_t from = random() % (alphabet.size() - few + 1);
    for (char& c : text) c = alphabet[from + random() % few];
    EXPECT_FALSE(verify_text(text, {12, static_cast<Format>(round % 5)}, round % 3 == 0).valid);
  }
}

}  // namespace
}  // namespace gray::testing
