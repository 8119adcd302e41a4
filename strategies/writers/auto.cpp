// Opens a writer by name, and decides what "auto" means.
#include <fmt/format.h>

#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "gray/writer.hpp"

namespace gray {

OpenWriter open_writer(std::string_view name, const Destination& to, const WriterOptions& options) {
  if (name == "auto") name = "write";
  const WriterKind& kind = find_named(writers(), name, "writer");
  return {&kind, kind.open(to, options)};
}

}  // namespace gray
