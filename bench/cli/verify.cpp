// gray verify: checks that the input is a Gray walk. Any such walk passes, not only the reflected.
#include "gray/verify.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "commands.hpp"
#include "options.hpp"
#include "output.hpp"

namespace gray::cli {
namespace {

Exit run(const Arguments& arguments) {
  const Spelling spelling = read_spelling(arguments, read_bits(arguments));
  const Rules rules = read_rules(arguments, spelling);
  const std::string path = arguments.get("[FILE]", "-");
  const File file = path == "-" ? File() : File(path, O_RDONLY);
  const Input input = path == "-" ? Input{STDIN_FILENO, "standard input"} : Input{file.fd(), path};

  const Verdict verdict = verify(input, spelling, rules, arguments.has("--strict"));
  if (!verdict.valid) {
    say("invalid walk in " + input.name + ": " + verdict.message);
    return Exit::no;
  }
  print("valid: " + verdict.message + "\n");
  return Exit::done;
}

}  // namespace

Command verify_command() {
  return {
      "verify",
      "Check that a walk visits every state once, one flip at a time",
      {bits_parameter,
       {"[FILE]", "The walk; standard input by default"},
       format_option,
       order_option,
       open_flag,
       start_option,
       end_option,
       forbid_option,
       {"--strict", "Take only the exact form that `gray emit` writes"}},
      run,
  };
}

}  // namespace gray::cli
