// Reads what an online judge sends: numbers on standard input.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gray::cli {

class Judge {
 public:
  /// The next number. It waits for no byte past the number's end, since an interactive judge sends
  /// no more until it has an answer. Throws an Error that names `what` if there is none.
  std::uint64_t read(std::string_view what, std::uint64_t min, std::uint64_t max);

 private:
  std::string unread_;
};

}  // namespace gray::cli
