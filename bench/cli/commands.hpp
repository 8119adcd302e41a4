// The subcommands of `gray`, each in the file of its name.
#pragma once

#include "command_line.hpp"

namespace gray::cli {

Command emit_command();
Command verify_command();
Command list_command();

}  // namespace gray::cli
