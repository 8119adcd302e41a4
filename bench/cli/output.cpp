#include "output.hpp"

#include <unistd.h>

#include <cstdio>

namespace gray::cli {
namespace {

Destination standard_output() { return {STDOUT_FILENO, "standard output"}; }

}  // namespace

void print(std::string_view text) { write_all(standard_output(), text); }

void say(std::string_view message) {
  std::fprintf(stderr, "gray: %.*s\n", static_cast<int>(message.size()), message.data());
}

Output::Output(const Arguments& arguments, std::uint64_t bytes) {
  if (arguments.get("-o", "-") != "-") file_.emplace(arguments["-o"], bytes);
  if (file_ && !file_->note().empty()) say("note: " + file_->note());
}

Destination Output::destination() const { return file_ ? file_->destination() : standard_output(); }

void Output::commit() {
  file_ ? file_->commit() : File(STDOUT_FILENO).close(standard_output().name);
}

}  // namespace gray::cli
