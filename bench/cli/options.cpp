#include "options.hpp"

#include <fcntl.h>

#include "gray/error.hpp"
#include "gray/file.hpp"
#include "gray/verify.hpp"
#include "output.hpp"

namespace gray::cli {
namespace {

std::optional<State> read_state(const Arguments& arguments, const std::string& option,
                                Spelling spelling) {
  if (!arguments.has(option)) return std::nullopt;
  try {
    return static_cast<State>(parse_state(arguments[option], spelling));
  } catch (const Error& error) {
    throw Error(option + ": " + error.what());
  }
}

std::vector<State> read_forbidden(const std::string& path, Spelling spelling) {
  StateList list = read_list({File(path, O_RDONLY).fd(), path}, spelling);
  if (!list.title.empty()) {
    say("note: " + quote(list.title) + " in " + path + " was taken for a title");
  }
  if (list.column)
    say("note: " + path + " is a table, and column " + quote(*list.column) + " was read");
  return std::move(list.states);
}

}  // namespace

int read_bits(const Arguments& arguments, int most) {
  return static_cast<int>(parse_number(arguments["N"], "N", 1, most));
}

Spelling read_spelling(const Arguments& arguments, int n) {
  return {n, parse_format(arguments.get("--format", "ox")),
          parse_order(arguments.get("--order", "msb"))};
}

Rules read_rules(const Arguments& arguments, Spelling spelling) {
  Rules rules{
      .start = read_state(arguments, "--start", spelling).value_or(0),
      .closed = !arguments.has("--open") && !arguments.has("--end"),
      .end = read_state(arguments, "--end", spelling),
  };
  if (arguments.has("--forbid")) rules.forbidden = read_forbidden(arguments["--forbid"], spelling);
  require_consistent(rules, spelling);
  return rules;
}

}  // namespace gray::cli
