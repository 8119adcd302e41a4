// Letters are compared a vector at a time, and digits are added up eight at a time. Nothing is shared with the encoders, so that a mistake in
// them cannot cancel out here.
#include "verify/clean_lines.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "verify/clean_lines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A parser says how wide the value at `text` is, or 0 if no value is there. It may look at the first
// `longest_line` bytes.
constexpr std::ptrdiff_t longest_line = max_bits + 2;

template <Order First>
class LetterParser {
 public:
  explicit LetterParser(const CleanLines& form)
      : zeros_(hn::Set(Tag(), form.zero)),
        ones_(hn::Set(Tag(), form.zero ^ (form.zero == '0' ? '0' ^ '1' : 'O' ^ 'X'))),
        backwards_(hn::AndNot(hn::Iota(Tag(), 0), hn::Set(Tag(), block - 1))),
        n_(form.spelling.n),
        columns_(state_mask(n_)) {}

  HWY_INLINE std::size_t operator()(const char* text, State& state) const {
    State letters = 0;
    State ones = 0;
    for (std::size_t column = 0; column < max_bits; column += lanes) {
      const auto bytes = hn::LoadU(Tag(), reinterpret_cast<const std::uint8_t*>(text) + column);
      const auto is_one = hn::Eq(bytes, ones_);
      letters |= bits_of(hn::Or(hn::Eq(bytes, zeros_), is_one)) << column;
      if constexpr (First == Order::lsb) {
        ones |= bits_of(is_one) << column;
      } else {
        // The lookup reverses each block, and the rotation swaps a vector's two.
        const State reversed = bits_of(hn::Eq(hn::TableLookupBytes(bytes, backwards_), ones_));
        ones |= std::rotl(reversed, static_cast<int>(max_bits - block - column));
      }
    }
    if ((~letters & columns_) != 0) [[unlikely]] return 0;
    state = First == Order::lsb ? ones & columns_ : ones >> (max_bits - n_);
    return n_;
  }

 private:
  using Tag = hn::CappedTag<std::uint8_t, max_bits>;
  static constexpr std::size_t lanes = hn::MaxLanes(Tag());
  static constexpr std::size_t block = std::min<std::size_t>(lanes, 16);

  static HWY_INLINE State bits_of(hn::Mask<Tag> mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(Tag(), mask, bytes.data());
    State bits = 0;
    std::memcpy(&bits, bytes.data(), (lanes + 7) / 8);
    return bits;
  }

  hn::Vec<Tag> zeros_;
  hn::Vec<Tag> ones_;
  hn::Vec<Tag> backwards_;
  int n_;
  State columns_;
};

// A number is nearly always as wide as the one before. Betting on that lets the processor start on
// the next line before it has read this one.
class NumberParser {
 public:
  explicit NumberParser(State most) : most_(most) {}

  HWY_INLINE std::size_t operator()(const char* text, State& value) {
    if (text[width_] > '\r' || !parse(text, value)) [[unlikely]] {
      width_ = 1;
      while (width_ < widest && text[width_] >= '0') ++width_;
      if (!parse(text, value)) return 0;
    }
    return width_;
  }

 private:
  static constexpr std::size_t widest = 10;
  static constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
  static constexpr std::array<std::uint64_t, widest + 1> least{  // without a leading zero
      0, 0, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};

  // Up to eight bytes as the values of digits, the last in the top byte.
  static HWY_INLINE std::uint64_t digits_at(const char* text, std::size_t count) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text, sizeof bytes);
    return (bytes ^ '0' * each_byte) << (64 - 8 * count);
  }

  static HWY_INLINE bool are_digits(std::uint64_t digits) {
    return ((digits | (digits + (0x80 - 10) * each_byte)) & 0x80 * each_byte) == 0;
  }

  // Joins neighbours into numbers of two digits, then four, then eight.
  static HWY_INLINE std::uint64_t number_of(std::uint64_t digits) {
    digits = digits * (10 << 8 | 1) >> 8 & 0x00FF'00FF'00FF'00FF;
    digits = digits * (100 << 16 | 1) >> 16 & 0x0000'FFFF'0000'FFFF;
    return digits * (10'000ULL << 32 | 1) >> 32;
  }

  HWY_INLINE bool parse(const char* text, State& value) const {
    std::uint64_t number = 0;
    if (width_ <= 8) {
      const std::uint64_t digits = digits_at(text, width_);
      if (!are_digits(digits)) return false;
      number = number_of(digits);
    } else {
      const std::uint64_t high = digits_at(text, width_ - 8);
      const std::uint64_t low = digits_at(text + width_ - 8, 8);
      if (!are_digits(high) || !are_digits(low)) return false;
      number = (high * (10 << 8 | 1) >> 56) * 100'000'000 + number_of(low);
    }
    value = static_cast<State>(number);
    return number >= least[width_] && number <= most_;
  }

  State most_;
  std::size_t width_ = 1;
};

template <class Parser>
std::size_t read_with(Parser parse, bool crlf, std::string_view& text, std::span<State> values) {
  if (std::ssize(text) < longest_line) return 0;
  const char* line = text.data();
  const char* const last = line + text.size() - longest_line;
  std::size_t count = 0;
  for (; count < values.size() && line <= last; ++count) {
    // A mapped file comes from main memory, and the processor's own prefetch stops at each page.
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(line) + 2048));
    const std::size_t width = parse(line, values[count]);
    if (width == 0) break;
    const char* after = line + width;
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
    return read_with(NumberParser(most), form.crlf, text, values);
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
