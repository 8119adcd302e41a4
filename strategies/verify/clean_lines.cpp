// Letters are compared sixteen at a time. Nothing is shared with the encoders, so that a mistake in
// them cannot cancel out here.
#include "verify/clean_lines.hpp"

#include <array>
#include <charconv>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "verify/clean_lines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A parser returns the end of the value at `text`, or null if none is there.
template <Order First>
class LetterParser {
 public:
  explicit LetterParser(const CleanLines& form)
      : zeros_(hn::Set(Tag(), form.zero)),
        ones_(hn::Set(Tag(), form.zero ^ (form.zero == '0' ? '0' ^ '1' : 'O' ^ 'X'))),
        backwards_(hn::Sub(hn::Set(Tag(), lanes - 1), hn::Iota(Tag(), 0))),
        n_(form.spelling.n),
        columns_(state_mask(n_)) {}

  HWY_INLINE const char* operator()(const char* text, State& state) const {
    State letters = 0;
    State ones = 0;
    for (std::size_t column = 0; column < max_bits; column += lanes) {
      const auto bytes = hn::LoadU(Tag(), reinterpret_cast<const std::uint8_t*>(text) + column);
      const auto is_one = hn::Eq(bytes, ones_);
      letters |= bits_of(hn::Or(hn::Eq(bytes, zeros_), is_one)) << column;
      if constexpr (First == Order::lsb) {
        ones |= bits_of(is_one) << column;
      } else {
        const auto reversed = hn::TableLookupBytes(bytes, backwards_);
        ones |= bits_of(hn::Eq(reversed, ones_)) << (max_bits - lanes - column);
      }
    }
    state = First == Order::lsb ? ones & columns_ : ones >> (max_bits - n_);
    return (~letters & columns_) == 0 ? text + n_ : nullptr;
  }

 private:
  using Tag = hn::CappedTag<std::uint8_t, 16>;
  static constexpr std::size_t lanes = hn::MaxLanes(Tag());

  static HWY_INLINE State bits_of(hn::Mask<Tag> mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(Tag(), mask, bytes.data());
    std::uint16_t bits = 0;
    std::memcpy(&bits, bytes.data(), sizeof bits);
    return bits;
  }

  hn::Vec<Tag> zeros_;
  hn::Vec<Tag> ones_;
  hn::Vec<Tag> backwards_;
  int n_;
  State columns_;
};

struct NumberParser {
  State most;

  HWY_INLINE const char* operator()(const char* text, State& value) const {
    const auto parsed = std::from_chars(text, text + 10, value);
    const bool padded = *text == '0' && parsed.ptr != text + 1;
    return parsed.ec == std::errc() && !padded && value <= most ? parsed.ptr : nullptr;
  }
};

template <class Parser>
std::size_t read_with(const Parser parse, bool crlf, std::string_view& text,
                      std::span<State> values) {
  constexpr std::ptrdiff_t longest_line = max_bits + 2;
  const char* line = text.data();
  const char* const end = line + text.size();
  std::size_t count = 0;
  for (; count < values.size() && end - line >= longest_line; ++count) {
    const char* after = parse(line, values[count]);
    if (after == nullptr) break;
    if (*after != '\n') [[unlikely]] {
      if (!crlf || after[0] != '\r' || after[1] != '\n') break;
      ++after;
    }
    line = after + 1;
  }
  text.remove_prefix(line - text.data());
  return count;
}

std::size_t read_clean(const CleanLines& form, std::string_view& text, std::span<State> values) {
  const int n = form.spelling.n;
  if (!form.spelling.has_letters()) {
    const State most = form.spelling.format == Format::dec ? state_mask(n) : n - 1;
    return read_with(NumberParser{most}, form.crlf, text, values);
  }
  return form.spelling.order == Order::msb
             ? read_with(LetterParser<Order::msb>(form), form.crlf, text, values)
             : read_with(LetterParser<Order::lsb>(form), form.crlf, text, values);
}

}  // namespace
}  // namespace gray::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gray {

HWY_EXPORT(read_clean);

std::size_t CleanLines::read(std::string_view& text, std::span<State> values) const {
  return HWY_DYNAMIC_DISPATCH(read_clean)(*this, text, values);
}

}  // namespace gray
#endif
