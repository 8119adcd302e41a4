// Letters are compared a vector at a time, and numbers are read a line to a lane. Nothing is shared
// with the encoders, so that a mistake in them cannot cancel out here.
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

// Each kind of line is read in two ways, which may both look `longest_line` bytes into a line.
// `width_at` reads one value, and says how wide it is, or 0 if none is there. `read_group` reads
// `group_lines` lines without a branch, betting that all look like the model that `group_like` was
// given, and says whether they did. Meanwhile it fetches as many bytes `ahead`.
template <Order First>
class Letters {
 public:
  /// The bytes of `ending` are expected after the letters, as far as they fit in max_bits columns.
  explicit Letters(const CleanLines& form, std::string_view ending = {})
      : form_(form), n_(form.spelling.n), stride_(n_ + ending.size()) {
    const char one = form.zero == '0' ? '1' : static_cast<char>(form.zero ^ 'O' ^ 'X');
    std::array<std::uint8_t, max_bits> zeros{};
    std::array<std::uint8_t, max_bits> ones{};
    std::array<std::uint8_t, max_bits> used{};
    for (std::size_t column = 0; column < std::min<std::size_t>(stride_, max_bits); ++column) {
      const std::size_t lane = First == Order::msb ? column ^ (block - 1) : column;
      zeros[lane] = column < n_ ? form.zero : ending[column - n_];
      ones[lane] = column < n_ ? one : ending[column - n_];
      used[lane] = 0xFF;
    }
    for (std::size_t part = 0; part < parts; ++part) {
      zeros_[part] = hn::LoadU(Tag(), &zeros[part * lanes]);
      ones_[part] = hn::LoadU(Tag(), &ones[part * lanes]);
      used_[part] = hn::LoadU(Tag(), &used[part * lanes]);
    }
  }

  HWY_INLINE std::size_t width_at(const char* text, State& state) const {
    Parts faults = no_faults();
    state = state_of(ones_in(text, faults));
    return is_clear(faults) ? n_ : 0;
  }

  Letters group_like(std::string_view model) const { return Letters(form_, model.substr(n_)); }

  HWY_INLINE bool read_group(const char* text, State* states, const char* ahead) const {
    Parts faults = no_faults();
    std::array<State, group_lines> ones;
#pragma GCC unroll 8
    for (std::size_t line = 0; line < group_lines; ++line) {
      if (line % 2 == 0) fetch(ahead + line * stride_);
      ones[line] = ones_in(text + line * stride_, faults);
    }
    std::ranges::transform(ones, states, [this](State bits) { return state_of(bits); });
    for (std::size_t column = max_bits; column < stride_; ++column) {
      const char end = column + 1 == stride_ ? '\n' : '\r';
      for (std::size_t line = 0; line < group_lines; ++line) {
        if (text[line * stride_ + column] != end) return false;
      }
    }
    return is_clear(faults);
  }

 private:
  using Tag = hn::CappedTag<std::uint8_t, max_bits>;
  static constexpr std::size_t lanes = hn::MaxLanes(Tag());
  static constexpr std::size_t parts = max_bits / lanes;
  static constexpr std::size_t block = std::min<std::size_t>(lanes, 16);  // what a lookup reverses
  using Parts = std::array<hn::Vec<Tag>, parts>;

  static HWY_INLINE Parts no_faults() {
    Parts faults;
    for (auto& part : faults) part = hn::Zero(Tag());
    return faults;
  }

  HWY_INLINE bool is_clear(const Parts& faults) const {
    auto all = hn::Zero(Tag());
    for (std::size_t part = 0; part < parts; ++part) {
      all = hn::Or(all, hn::And(faults[part], used_[part]));
    }
    return hn::AllTrue(Tag(), hn::Eq(all, hn::Zero(Tag())));
  }

  // A bit for each lane that holds a one. A lane that holds no zero either adds to the faults.
  HWY_INLINE State ones_in(const char* text, Parts& faults) const {
    const auto backwards = hn::AndNot(hn::Iota(Tag(), 0), hn::Set(Tag(), block - 1));
    State ones = 0;
    for (std::size_t part = 0; part < parts; ++part) {
      auto bytes = hn::LoadU(Tag(), reinterpret_cast<const std::uint8_t*>(text) + part * lanes);
      if constexpr (First == Order::msb) bytes = hn::TableLookupBytes(bytes, backwards);
      const auto is_one = hn::Eq(bytes, ones_[part]);
      faults[part] = hn::Or(faults[part], hn::IfThenZeroElse(is_one, hn::Xor(bytes, zeros_[part])));
      std::array<std::uint8_t, 8> mask{};
      hn::StoreMaskBits(Tag(), is_one, mask.data());
      State bits = 0;
      std::memcpy(&bits, mask.data(), (lanes + 7) / 8);
      // With the top bit first, the blocks are reversed too. A vector has two at most.
      const std::size_t place =
          First == Order::msb ? max_bits - block - part * lanes : part * lanes;
      ones |= std::rotl(bits, static_cast<int>(place));
    }
    return ones;
  }

  HWY_INLINE State state_of(State ones) const {
    const auto spare = static_cast<int>(max_bits - n_);
    return First == Order::msb ? ones >> spare : ones << spare >> spare;
  }

  Parts zeros_;
  Parts ones_;
  Parts used_;
  const CleanLines& form_;
  std::size_t n_;
  std::size_t stride_;
};

class Numbers {
 public:
  explicit Numbers(State most, std::string_view model = {}) : stride_(model.size()), most_(most) {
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

  HWY_INLINE std::size_t width_at(const char* text, State& value) const {
    const auto parsed = std::from_chars(text, text + 10, value);
    const bool padded = *text == '0' && parsed.ptr != text + 1;
    return parsed.ec == std::errc() && !padded && value <= most_ ? parsed.ptr - text : 0;
  }

  Numbers group_like(std::string_view model) const { return Numbers(most_, model); }

  bool read_group(const char* text, State* values, const char* ahead) const {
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
    State pattern = 0;        // what they are, with '0' for each digit
    State fixed = 0;          // the bits of that which every line has
    int shift = 32;           // moves the last digit to the top byte
    State scale = 1;          // ten to the number of digits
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
    const Vec pairs =
        hn::And(hn::ShiftRight<8>(hn::Mul(digits, each(10 << 8 | 1))), each(0x00FF00FF));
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
    const Kind group = kind_.group_like(model);
    const std::size_t bytes = group_lines * model.size();
    while (room() >= group_lines && text_.size() >= bytes + longest_line &&
           text_[bytes - 1] == '\n') {
      const std::size_t ahead = std::min<std::size_t>(4096, text_.size() - bytes);
      if (!group.read_group(text_.data(), &values_[count_], &text_[ahead])) return;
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
    return LineReader(Numbers(most), form.crlf, text, values).read();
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
  // The tolerant loop comes here at every step, so most failures must cost nothing.
  if (text.size() < max_bits + 2 || text[0] < '0') return 0;
  if (spelling.has_letters() && text[spelling.n] != '\n' && text[spelling.n] != '\r') return 0;
  return HWY_DYNAMIC_DISPATCH(read_clean)(*this, text, values);
}

}  // namespace gray
#endif
