// gray rank and gray unrank: from a state to its place in the reflected walk, and back.
#include <fmt/format.h>

#include "commands.hpp"
#include "gray/core.hpp"
#include "gray/error.hpp"
#include "options.hpp"
#include "output.hpp"

namespace gray::cli {
namespace {

constexpr int most_bits = bits_in<std::uint64_t>;

const Parameter state_format_option{"--format", "ox (default), bits, or dec or u32 for a number",
                                    "F"};

Spelling read_state_spelling(const Arguments& arguments, int n) {
  const Spelling spelling = read_spelling(arguments, n);
  if (spelling.format == Format::flips) {
    throw Error("--format flips writes the steps of a walk, and cannot write a single state");
  }
  return spelling;
}

Exit rank(const Arguments& arguments) {
  const std::string& text = arguments["STATE"];
  Spelling spelling = read_state_spelling(arguments, most_bits);
  if (spelling.has_letters()) {
    if (text.empty() || text.size() > most_bits) {
      throw Error(fmt::format("{} has length {}, and a state has from 1 to {} letters", quote(text),
                              text.size(), most_bits));
    }
    spelling.n = static_cast<int>(text.size());
  }
  print(fmt::format("{}\n", decode(parse_state(text, spelling))));
  return Exit::done;
}

Exit unrank(const Arguments& arguments) {
  const Spelling spelling = read_state_spelling(arguments, read_bits(arguments, most_bits));
  const std::string& text = arguments["RANK"];
  const Rank last = ~Rank{0} >> (most_bits - spelling.n);
  Rank place = 0;
  try {
    place = parse_number(text, "RANK", 0, last);
  } catch (const Error&) {
    if (text.empty() || text.find_first_not_of("0123456789") != std::string::npos) throw;
    throw Error(fmt::format("rank {} is past the end: the last rank is {}", quote(text), last));
  }
  print(spell(encode(place), spelling) + "\n");
  return Exit::done;
}

}  // namespace

Command rank_command() {
  return {
      "rank",
      "Print a state's place in the reflected walk, from 0",
      {{"STATE", "Up to 64 letters, or a number with --format dec"},
       state_format_option,
       order_option},
      rank,
      {"gray rank XOOXO", "gray rank 18 --format dec"},
  };
}

Command unrank_command() {
  return {
      "unrank",
      "Print the state at a place in the reflected walk",
      {{"N", "Bits in a state, from 1 to 64"},
       {"RANK", "From 0 to 2^N - 1"},
       state_format_option,
       order_option},
      unrank,
      {"gray unrank 5 28", "gray unrank 64 18446744073709551615 --format bits"},
  };
}

}  // namespace gray::cli
