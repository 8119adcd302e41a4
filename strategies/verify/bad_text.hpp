// How every part of the reader refuses its input.
#pragma once

#include <cstdint>

#include "gray/error.hpp"

namespace gray {

/// Text that is not what the format calls for.
class BadText : public Error {
 public:
  BadText(std::uint64_t at_line, const std::string& reason) : Error(reason), line(at_line) {}
  std::uint64_t line;
};

}  // namespace gray
