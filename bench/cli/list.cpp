// gray list: the contestants, one a line, the name first.
#include <fmt/format.h>

#include <array>

#include "commands.hpp"
#include "gray/encoder.hpp"
#include "gray/error.hpp"
#include "gray/simd.hpp"
#include "gray/strategy.hpp"
#include "gray/writer.hpp"
#include "output.hpp"

namespace gray::cli {
namespace {

template <class List>
std::string lines_of(const List& list, std::string_view kind) {
  std::string text;
  for (const auto& item : list) text += fmt::format("{:<14} {}{}\n", item.name, kind, item.summary);
  return text;
}

std::string target_lines() {
  std::string text;
  for (const std::string& target : simd_targets()) text += target + "\n";
  return text;
}

Exit run(const Arguments& arguments) {
  if (!arguments.has("[KIND]")) {
    print(lines_of(strategies(), "strategy  ") + lines_of(encoders(), "encoder   ") +
          lines_of(writers(), "writer    "));
    return Exit::done;
  }
  struct Listing {
    std::string_view name;
    std::string text;
  };
  const std::array<Listing, 5> listings{{{"strategies", lines_of(strategies(), "")},
                                         {"encoders", lines_of(encoders(), "")},
                                         {"writers", lines_of(writers(), "")},
                                         {"targets", target_lines()},
                                         {"decimals", lines_of(decimal_encoders(), "")}}};
  print(find_named(listings, arguments["[KIND]"], "kind").text);
  return Exit::done;
}

}  // namespace

Command list_command() {
  return {
      "list",
      "List the contestants, or this CPU's SIMD targets",
      {{"[KIND]",
        "strategies, encoders, writers, targets, or decimals: the encoders of --format dec"}},
      run,
      {"gray list", "gray list targets"},
  };
}

}  // namespace gray::cli
