// Letters are compared a vector at a time, and numbers are read a line to a lane. Nothing is shared with the encoders, so that a mistake in
// them cannot cancel out here.
#include "verify/clean_lines.hpp"

#include <algorithm>
#include <array>
#include <bit>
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

constexpr std::size_t group_lines = 64;
constexpr std::size_t longest_line = max_bits + 2;

// A mapped file comes from main memory, and the processor's own prefetch stops at each page.
HWY_INLINE void fetch(const char* text) { __builtin_prefetch(text, 0, 2); }

// Each kind of line has two readers. `width_at` reads one value, and says how wide it is, or 0 if
// none is there. A `Group` reads `group_lines` lines without a branch, betting that they all look
// like a model line, and says whether they did; meanwhile it fetches as many bytes `ahead`. Both may look `longest_line` bytes into a line.
template <Order First>
class Letters {
 public:
  explicit Letters(const CleanLines& form)
      : zeros_(hn::Set(Tag(), form.zero)),
        ones_(hn::Set(Tag(), form.zero ^ (form.zero == '0' ? '0' ^ '1' : 'O' ^ 'X'))),
        backwards_(hn::AndNot(hn::Iota(Tag(), 0), hn::Set(Tag(), block - 1))),
        n_(form.spelling.n),
        columns_(state_mask(n_)) {}

  HWY_INLINE std::size_t width_at(const char* text, State& state) const {
    return (~read(text, state) & columns_) == 0 ? n_ : 0;
  }

  class Group {
   public:
    Group(const Letters& letters, std::string_view model)
        : letters_(letters), stride_(model.size()) {}

    HWY_INLINE bool read(const char* line, State* states, const char* ahead) const {
      const Letters letters = letters_;  // copies, which no store to a state can change
      const std::size_t stride = stride_;
      State in_all = letters.columns_;
      unsigned bad_ends = 0;
      const char* end = line + stride - 1;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < group_lines; ++i) {
        if (i % 2 == 0) fetch(ahead + i * stride);
        in_all &= letters.read(line + i * stride, states[i]);
        bad_ends |= static_cast<unsigned char>(end[i * stride] ^ '\n');
      }
      const bool crlf = stride == letters.n_ + 2U;
      for (std::size_t i = 0; crlf && i < group_lines; ++i) {
        bad_ends |= static_cast<unsigned char>(line[i * stride + letters.n_] ^ '\r');
      }
      return in_all == letters.columns_ && bad_ends == 0;
    }

   private:
    const Letters& letters_;
    std::size_t stride_;
  };

 private:
  using Tag = hn::CappedTag<std::uint8_t, max_bits>;
  static constexpr std::size_t lanes = hn::MaxLanes(Tag());
  static constexpr std::size_t block = std::min<std::size_t>(lanes, 16);

  // Returns a bit for each column that holds a letter.
  HWY_INLINE State read(const char* text, State& state) const {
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
    state = First == Order::lsb ? ones & columns_ : ones >> (max_bits - n_);
    return letters;
  }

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

struct Numbers {
  State most;

  HWY_INLINE std::size_t width_at(const char* text, State& value) const {
    const auto parsed = std::from_chars(text, text + 10, value);
    const bool padded = *text == '0' && parsed.ptr != text + 1;
    return parsed.ec == std::errc() && !padded && value <= most ? parsed.ptr - text : 0;
  }

  class Group;
};

class Numbers::Group {
 public:
  Group(const Numbers& numbers, std::string_view model) : stride_(model.size()), most_(numbers.most) {
    for (std::size_t at = 0; at < model.size(); ++at) {
      Quad& quad = quads_[at / 4];
      const bool is_digit = model[at] >= '0';
      quad.pattern |= static_cast<State>(is_digit ? '0' : model[at]) << at % 4 * 8;
      quad.fixed |= (is_digit ? 0xF0U : 0xFFU) << at % 4 * 8;
      if (!is_digit) continue;
      quad.shift -= 8;
      quad.scale *= 10;
      quad.limit /= 10;
      if (at != 0) least_ = std::max<State>(least_, 1) * 10;
    }
  }

  bool read(const char* text, State* values, const char* ahead) const {
    for (std::size_t at = 0; at < group_lines * stride_; at += 64) fetch(ahead + at);
    std::array<std::array<State, group_lines>, 3> words;
    const std::size_t quads = (stride_ + 3) / 4;
    for (std::size_t quad = 0; quad < quads; ++quad) {
      const char* source = &text[4 * quad];
#pragma GCC unroll 16
      for (State& word : words[quad]) {
        std::memcpy(&word, source, sizeof word);
        source += stride_;
      }
    }

    const Tag tag;
    auto faults = hn::Zero(tag);
    for (std::size_t line = 0; line < group_lines; line += hn::Lanes(tag)) {
      auto number = hn::Zero(tag);
      for (std::size_t quad = 0; quad < quads; ++quad) {
        number = append(number, hn::LoadU(tag, &words[quad][line]), quads_[quad], faults);
      }
      const auto in_range = hn::Min(hn::Max(number, hn::Set(tag, least_)), hn::Set(tag, most_));
      faults = hn::Or(faults, hn::Xor(number, in_range));
      hn::StoreU(number, tag, &values[line]);
    }
    return hn::AllTrue(tag, hn::Eq(faults, hn::Zero(tag)));
  }

 private:
  using Tag = hn::CappedTag<State, group_lines>;
  using Vec = hn::Vec<Tag>;

  // Four bytes of a line.
  struct Quad {
    State pattern = 0;  // what they are, with '0' for each digit
    State fixed = 0;    // the bits of that which every line has
    int shift = 32;     // moves the last digit to the top byte
    State scale = 1;    // ten to the number of digits
    State limit = ~State{0};  // the most that can be scaled so
  };

  static HWY_INLINE Vec append(Vec number, Vec bytes, const Quad& quad, Vec& faults) {
    const auto each = [](State value) HWY_ATTR { return hn::Set(Tag(), value); };
    bytes = hn::Xor(bytes, each(quad.pattern));
    faults = hn::Or(faults, hn::And(bytes, each(quad.fixed)));
    if (quad.scale == 1) return number;
    const Vec digits = hn::ShiftLeftSame(bytes, quad.shift);
    const Vec above_9 = hn::And(hn::Add(digits, each(0x06060606)), each(0x10101010));
    // Within the limit, a sum that wraps is too small for its width.
    const Vec overflow = hn::Xor(number, hn::Min(number, each(quad.limit)));
    faults = hn::Or(faults, hn::Or(above_9, overflow));
    const Vec pairs = hn::And(hn::ShiftRight<8>(hn::Mul(digits, each(10 << 8 | 1))), each(0x00FF00FF));
    const Vec value = hn::ShiftRight<16>(hn::Mul(pairs, each(100 << 16 | 1)));
    return hn::Add(hn::Mul(number, each(quad.scale)), value);
  }

  std::array<Quad, 3> quads_{};
  std::size_t stride_;
  State least_ = 0;  // without a leading zero
  State most_;
};

template <class Kind>
class LineReader {
 public:
  LineReader(const Kind& kind, bool crlf, std::string_view& text, std::span<State> values)
      : kind_(kind), crlf_(crlf), text_(text), values_(values) {}

  std::size_t read() {
    do {
      const char* const first = text_.data();
      if (!read_singly(1)) break;
      read_groups({first, text_.data()});
    } while (room() >= group_lines && read_singly(group_lines - 1));
    return count_;
  }

 private:
  std::size_t room() const { return values_.size() - count_; }

  // Says whether that many lines were clean.
  bool read_singly(std::size_t lines) {
    std::string_view text = text_;
    for (; lines != 0 && room() != 0 && text.size() >= longest_line; --lines, ++count_) {
      std::size_t end = kind_.width_at(text.data(), values_[count_]);
      if (end == 0) break;
      if (crlf_ && text[end] == '\r') ++end;
      if (text[end] != '\n') break;
      text.remove_prefix(end + 1);
    }
    text_ = text;
    return lines == 0;
  }

  void read_groups(std::string_view model) {
    const typename Kind::Group group(kind_, model);
    const std::size_t bytes = group_lines * model.size();
    while (room() >= group_lines && text_.size() >= bytes + longest_line && text_[bytes - 1] == '\n') {
      const std::size_t ahead = std::min<std::size_t>(4096, text_.size() - bytes);
      if (!group.read(text_.data(), &values_[count_], &text_[ahead])) return;
      text_.remove_prefix(bytes);
      count_ += group_lines;
    }
  }

  const Kind& kind_;
  bool crlf_;
  std::string_view& text_;
  std::span<State> values_;
  std::size_t count_ = 0;
};

std::size_t read_clean(const CleanLines& form, std::string_view& text, std::span<State> values) {
  const int n = form.spelling.n;
  if (!form.spelling.has_letters()) {
    const State most = form.spelling.format == Format::dec ? state_mask(n) : n - 1;
    return LineReader(Numbers{most}, form.crlf, text, values).read();
  }
  return form.spelling.order == Order::msb
             ? LineReader(Letters<Order::msb>(form), form.crlf, text, values).read()
             : LineReader(Letters<Order::lsb>(form), form.crlf, text, values).read();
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
