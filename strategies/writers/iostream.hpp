// A std::ostream over a descriptor, with the same std::filebuf that std::ofstream has, and that
// std::cout has after sync_with_stdio(false).
#pragma once

#include <unistd.h>
#include <ext/stdio_filebuf.h>

#include <ostream>

#include "gray/error.hpp"
#include "writers/buffered.hpp"

namespace gray {

class StreamWriter : public Forwarding {
 public:
  StreamWriter(const Destination& to, const WriterOptions& options)
      : Forwarding(to, options), name_(to.name), file_(own_descriptor(to), std::ios::out) {
    if (!file_.is_open()) throw_errno("cannot write to", name_);
  }

  void finish() final {
    check(stream_.flush());
    if (file_.close() == nullptr) throw_errno("cannot write to", name_);
  }

 protected:
  std::ostream& stream() { return stream_; }
  void check(const std::ostream& stream) const {
    if (!stream) throw_errno("cannot write to", name_);
  }

 private:
  static int own_descriptor(const Destination& to) {
    if (to.nonblocking) {
      throw Unavailable(to.name + " is non-blocking, and a filebuf cannot resume after EAGAIN");
    }
    return dup(to.fd);
  }

  std::string name_;
  __gnu_cxx::stdio_filebuf<char> file_;
  std::ostream stream_{&file_};
};

}  // namespace gray
