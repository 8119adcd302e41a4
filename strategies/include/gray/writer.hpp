// A writer gets bytes out. It lends the buffer, so that text is made where the kernel wants it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "gray/file.hpp"

namespace gray {

inline constexpr std::size_t min_buffer_bytes = 4096;

class Writer {
 public:
  Writer() = default;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  virtual ~Writer() = default;  ///< Reports nothing; what was not finished may be lost.

  /// Lends the room at hand: never less than `wanted` bytes or min_buffer_bytes, whichever is less.
  virtual std::span<char> acquire(std::size_t wanted) = 0;
  /// Takes back the loan, of which the first `used` bytes are output.
  virtual void commit(std::size_t used) = 0;
  /// Outputs bytes that were made elsewhere, by copying unless the writer knows better.
  virtual void append(std::span<const char> bytes);
  /// Hands over the rest, leaves the file position at its end, and throws if anything failed.
  virtual void finish() = 0;
  /// How many threads besides its callers have worked for it so far. Ask before those callers end.
  virtual int helper_threads() const { return 0; }
};

/// The base of a writer that copies a line into its own loan: `class W : public Copying<W>`.
/// A line then costs one virtual call and one copy, where Writer::append makes three such calls.
/// Keep the rare part of `acquire` out of line, or every line pays to save its registers.
template <class Self, class Base = Writer>
class Copying : public Base {
 public:
  void append(std::span<const char> bytes) override {
    if (bytes.size() >= min_buffer_bytes) return Base::append(bytes);
    Self& self = static_cast<Self&>(*this);
    std::copy(bytes.begin(), bytes.end(), self.Self::acquire(bytes.size()).data());
    self.Self::commit(bytes.size());
  }
};

/// A writer that lets threads write at computed offsets, in any order, in place of acquire.
class PositionalWriter : public Writer {
 public:
  /// Has `fill` make the output from `offset` on, scratch.size() bytes, in `scratch` or elsewhere.
  virtual void place(std::uint64_t offset, std::span<char> scratch,
                     const std::function<void(char*)>& fill) = 0;
  /// The size of piece that `place` does best with.
  virtual std::size_t piece_bytes() const = 0;
};

struct WriterOptions {
  std::optional<std::uint64_t> total_bytes{};  ///< Exactly what will be written, if known.
  std::optional<std::size_t> buffer_bytes{};   ///< A multiple of min_buffer_bytes.
};

struct WriterKind {
  std::string_view name;
  std::string_view summary;
  /// Throws Unavailable, before anything is written, if it cannot serve the destination.
  std::unique_ptr<Writer> (*open)(const Destination& to, const WriterOptions& options) = nullptr;
  bool threaded = false;       ///< Meant to be fed by several threads.
  bool call_per_line = false;  ///< Makes a system call a line, so benchmarks keep it to small n.
  bool has_helpers = false;    ///< May start threads of its own, which helper_threads() counts.
  /// The one kind of destination that it can serve. If empty, it is meant for every kind.
  std::optional<Destination::Kind> only_for{};
};

std::span<const WriterKind> writers();

struct OpenWriter {
  const WriterKind* kind;
  std::unique_ptr<Writer> writer;
};

/// Opens that writer, and enlarges a pipe, so that all writers compete on the same terms.
OpenWriter open_writer(const WriterKind& kind, const Destination& to,
                       const WriterOptions& options = {});

/// Opens the writer of that name and no other or, for "auto", the fastest safe one that works.
OpenWriter open_writer(std::string_view name, const Destination& to,
                       const WriterOptions& options = {});

}  // namespace gray
