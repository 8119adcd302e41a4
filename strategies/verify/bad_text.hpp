// How every part of the reader refuses its input.
#pragma once

#include <cstdint>

#include "gray/error.hpp"

namespace gray {

/// Text that is not understood. It says nothing about the walk.
class BadText : public Error {
 public:
  BadText(std::uint64_t at_line, const std::string& reason) : Error(reason), line(at_line) {}
  std::uint64_t line;
};

/// Text that is understood and wrong, as 9 is among states of three bits.
class WrongEntry : public BadText {
 public:
  using BadText::BadText;
};

}  // namespace gray
