// The reader's quick loop and its tolerant one must agree, wherever a buffer happens to end.
#include "gray/verify.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <random>
#include <utility>

#include "gray/emit.hpp"
#include "gray/error.hpp"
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

// The lines before the first that is not exactly what `spell` writes, by the plainest means.
std::vector<State> clean_values(std::string_view text, Spelling spelling) {
  std::vector<State> values;
  for (std::size_t end = 0; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
    std::string_view line = text.substr(0, end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    try {
      const std::uint64_t value = parse_state(line, spelling);
      if (spell(value, spelling) != line) break;
      values.push_back(static_cast<State>(value));
    } catch (const Error&) {
      break;
    }
  }
  return values;
}

void check_clean_group(Spelling spelling, std::mt19937_64& random) {
  const State top = state_mask(spelling.n) >> (random() % 2 == 0 ? 0 : random() % spelling.n);
  const std::string_view ending = random() % 2 == 0 ? "\n" : "\r\n";
  std::string text;
  for (int line = 0; line < 200; ++line) {
    text += spell(top - random() % (top / 16 + 1), spelling).append(ending);
  }
  const std::string_view slips = "0159/:OX\r\n \xB0";
  text[random() % text.size()] = slips[random() % slips.size()];
  text.append(40, '?');
  std::string_view rest = text;
  std::vector<State> values(300);
  values.resize(CleanLines{spelling, spelling.zero(), true}.read(rest, values));
  ASSERT_EQ(values, clean_values(text, spelling)) << text;
}

TEST(CleanLines, ReadsGroupsOfLinesAsFarAsTheyAreClean) {
  std::mt19937_64 random(12);
  on_each_target(true, [&random] {
    for (int round = 0; round < 1500; ++round) {
      const int n = round % 5 == 0 ? max_bits : 1 + static_cast<int>(random() % max_bits);
      check_clean_group(
          {n, round % 3 == 0 ? Format::ox : Format::dec, static_cast<Order>(round % 2)}, random);
    }
  });
}

void check_ragged_group(int n, std::mt19937_64& random) {
  const Spelling spelling{n, Format::dec};
  const std::array<std::string, 8> slips{
      std::to_string(state_count(n)), "4294967301", "10000000000", "00", "01", "", "1:", "1\r1"};
  const std::size_t slip_line = random() % 300;
  const bool crlf = random() % 2 == 0;
  std::string text;
  for (std::size_t line = 0; line < 300; ++line) {
    const std::uint64_t value = (random() & state_mask(n)) >> random() % n;
    text += line == slip_line ? slips[random() % slips.size()] : std::to_string(value);
    const bool is_odd_one = random() % 200 == 0;
    text += crlf != is_odd_one ? "\r\n" : "\n";
  }
  text.append(5000, '?');
  std::string_view rest = text;
  std::vector<State> values(400);
  values.resize(CleanLines{spelling, spelling.zero(), true}.read(rest, values));
  ASSERT_EQ(values.size(), slip_line) << text;
  ASSERT_EQ(values, clean_values(text, spelling)) << text;
}

TEST(CleanLines, ReadsNumbersOfMixedWidthsAsFarAsTheyAreClean) {
  std::mt19937_64 random(13);
  on_each_target(true, [&random] {
    for (int round = 0; round < 1024; ++round) check_ragged_group(1 + round % max_bits, random);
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
  const std::string_view alphabet = "OX01ox\n\r ,#[]ab->=(1'b{/*|\":\xEF\xBB\xBF\xC2\xA0";
  for (int round = 0; round < 1000; ++round) {
    std::string text(random() % (round % 10 == 0 ? 5000 : 40), ' ');
    const std::size_t few = 1 + random() % (round % 2 == 0 ? 4 : alphabet.size());
    const std::size_t from = random() % (alphabet.size() - few + 1);
    for (char& c : text) c = alphabet[from + random() % few];
    EXPECT_FALSE(verify_text(text, {12, static_cast<Format>(round % 5)}, round % 3 == 0).valid);
  }
}

}  // namespace
}  // namespace gray::testing
