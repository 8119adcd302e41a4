// How the library fails: Error for a request that cannot be met, std::system_error for I/O.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace gray {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request is sound, but this machine or destination cannot serve it. Nothing was written.
class Unavailable : public Error {
 public:
  using Error::Error;
};

/// Throws "ACTION SUBJECT: the cause". Views, so that no allocation comes before errno is read.
[[noreturn]] inline void throw_errno(std::string_view action, std::string_view subject,
                                     int code = errno) {
  throw std::system_error(code, std::generic_category(),
                          std::string(action).append(" ").append(subject));
}

/// The item of that name. Throws an Error that lists the known names if there is none.
template <class List>
const auto& find_named(const List& list, std::string_view name, const char* kind) {
  std::string known;
  for (const auto& item : list) {
    if (item.name == name) return item;
    known.append(known.empty() ? "" : ", ").append(item.name);
  }
  throw Error(std::string("unknown ") + kind + " '" + std::string(name) + "'; known: " + known);
}

}  // namespace gray
