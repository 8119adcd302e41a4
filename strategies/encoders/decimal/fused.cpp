// fused: makes decimal text straight from ranks, a vector of numbers at a time, without dividing
// each number.
//
// An aligned block of ranks holds a block of consecutive numbers, in another order. Unless a
// multiple of 10,000 falls within the block, the numbers share a prefix: all but their last four
// digits. The last four digits of consecutive numbers lie side by side in the table `quads`, so one
// load fetches them for a whole vector of numbers, called a group.
//
// A group's text fills at most three vectors. Each is made by one shuffle that puts the numbers in
// the walk's order, a second that moves their digits into the right columns, and an OR that adds
// the prefixes and newlines.
#include <algorithm>

#include "encoders/decimal/digits.hpp"
#include "gray/core.hpp"
#include "gray/encoder.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoders/decimal/fused.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using WordTag = hn::ScalableTag<std::uint32_t>;
constexpr State group = hn::MaxLanes(WordTag());  // the numbers in a vector

// Ranks whose numbers share their prefix and their length.
struct Block {
  State first;  // the state at its first rank
  State size;   // a power of two, and at least a group
  int digits;
};

#if HWY_TARGET == HWY_SCALAR  // one lane, and nothing to shuffle

class BlockEncoder {
 public:
  char* operator()(Block block, char* out) const {
    if (block.first < 10'000) {
      for (State i = 0; i < block.size; ++i) out = line_in_quads(block.first ^ encode(i), out);
      return out;
    }
    std::array<char, max_digits + 1> line{};
    line_in_quads(block.first, line.data());
    const State shared = block.first / 10'000 * 10'000;
    for (State i = 0; i < block.size; ++i) {
      std::memcpy(out, line.data(), sizeof "10000");
      out = whole_quad((block.first ^ encode(i)) - shared, out + block.digits - 4);
      *out++ = '\n';
    }
    return out;
  }
};

#else

class BlockEncoder {
 public:
  BlockEncoder() {
    for (int digits = 3; digits <= max_digits; ++digits) {
      for (std::size_t v = 0; v < vectors; ++v) layouts_[digits][v] = layout_of(digits, v);
    }
  }

  HWY_INLINE char* operator()(Block block, char* out) const {
    const WordTag words;
    const ByteTag bytes;
    const State prefix = block.first / 10'000;
    const std::uint64_t prefix_text =
        '\n' | (quads[prefix / 10'000] & 0xFFFF0000) | std::uint64_t{quads[prefix % 10'000]} << 32;
    const auto prefixes =
        hn::BitCast(bytes, hn::Set(hn::Repartition<std::uint64_t, WordTag>(), prefix_text));

    hn::Vec<WordTag> numbers[vectors];
    hn::Vec<ByteTag> columns[vectors];
    hn::Vec<ByteTag> shared[vectors];
    std::size_t offsets[vectors];
    for (std::size_t v = 0; v < vectors; ++v) {
      const Layout& layout = layouts_[block.digits][v];
      numbers[v] =
          hn::Xor(hn::Load(words, layout.numbers.data()), hn::Set(words, block.first % group));
      columns[v] = hn::Load(bytes, layout.from_quads.data());
      shared[v] = hn::TableLookupBytesOr0(prefixes, hn::Load(bytes, layout.from_prefix.data()));
      offsets[v] = offset_of(block.digits, v);
    }

    for (State i = 0; i < block.size; i += group) {
      const State lowest = (block.first ^ encode(i)) / group * group;
      const auto endings = hn::Load(words, &quads[lowest - prefix * 10'000]);
      for (std::size_t v = 0; v < vectors; ++v) {
        const auto near = hn::TableLookupLanes(endings, hn::IndicesFromVec(words, numbers[v]));
        const auto placed = hn::TableLookupBytesOr0(hn::BitCast(bytes, near), columns[v]);
        hn::StoreU(hn::Or(placed, shared[v]), bytes,
                   reinterpret_cast<std::uint8_t*>(out) + offsets[v]);
        // The next group visits its numbers in the reverse order, which this XOR gives.
        numbers[v] = hn::Xor(numbers[v], hn::Set(words, group / 2));
      }
      out += std::size_t{group} * (block.digits + 1);
    }
    return out;
  }

 private:
  using ByteTag = hn::Repartition<std::uint8_t, WordTag>;
  static constexpr std::size_t lanes = hn::MaxLanes(ByteTag());
  static constexpr std::size_t vectors = 3;

  // The shuffle indices that make one vector of a group's text. A byte shuffle works within 16-byte
  // parts of the vector. Lines have at least four bytes here, so each part shows at most four
  // numbers.
  struct alignas(lanes) Layout {
    // For each 16-byte part, which four numbers of the group it shows.
    std::array<std::uint32_t, group> numbers;
    // For each byte of text among the last four digits, its index among those numbers' digits.
    std::array<std::uint8_t, lanes> from_quads;
    // For every other byte, its index in the prefix text, where index 0 is the newline.
    std::array<std::uint8_t, lanes> from_prefix;
  };

  // The last vector ends where the group does, so that nothing is stored past it.
  static constexpr std::size_t offset_of(int digits, std::size_t v) {
    return std::min(v * lanes, std::size_t{group} * (digits + 1) - lanes);
  }

  static Layout layout_of(int digits, std::size_t v) {
    constexpr std::uint8_t nothing = 0x80;
    const auto offset = static_cast<State>(offset_of(digits, v));
    const State line_bytes = digits + 1;
    Layout layout{};
    for (State lane = 0; lane < lanes; ++lane) {
      const State line = (offset + lane) / line_bytes;
      const State to_newline = digits - (offset + lane) % line_bytes;
      const State slot = line % 4;
      const bool in_quad = to_newline >= 1 && to_newline <= 4;
      layout.numbers[lane / 16 * 4 + slot] = encode(line);
      layout.from_quads[lane] = in_quad ? 4 * slot + 4 - to_newline : nothing;
      layout.from_prefix[lane] = in_quad ? nothing : (12 - to_newline) % 12;
    }
    return layout;
  }

  std::array<std::array<Layout, vectors>, max_digits + 1> layouts_{};
};

#endif

class FusedDecimal {
 public:
  FusedDecimal(Spelling spelling, State start) : mask_(state_mask(spelling.n)), start_(start) {}

  char* operator()(Ranks ranks, char* out) const {
    const Rank largest = std::min<Rank>(4096, Rank{mask_} + 1);
    for (Rank rank = ranks.first; rank < ranks.end;) {
      const State state = start_ ^ encode(static_cast<State>(rank) & mask_);
      const Rank aligned = Rank{1} << std::countr_zero(rank | largest);
      const auto size = static_cast<State>(
          std::min({aligned, std::bit_floor(ranks.end - rank), alike_around(state)}));
      if (size >= group && state >= 100) {
        out = encode_block_({state, size, digit_count(state)}, out);
        rank += size;
      } else {
        out = line_in_quads(state, out);
        ++rank;
      }
    }
    return out;
  }

 private:
  // The size of the largest aligned block that contains `number`, and in which all numbers have the
  // same prefix and the same length.
  static Rank alike_around(Rank number) {
    Rank first = number / 10'000 * 10'000;
    Rank end = first + 10'000;
    if (first == 0) {
      first = number < 1000 ? 100 : 1000;
      end = 10 * first;
    }
    // The block must contain neither first - 1 nor end. An aligned block contains two numbers only
    // if its size is greater than their XOR.
    return std::bit_floor(std::min(number ^ (first - 1), number ^ end));
  }

  BlockEncoder encode_block_;
  State mask_;
  State start_;
};

RankEncoder make_fused_decimal(Spelling spelling, State start) {
  return FusedDecimal(spelling, start);
}

}  // namespace
}  // namespace gray::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gray {

HWY_EXPORT(make_fused_decimal);

extern const Encoder fused_decimal{
    .name = "fused",
    .summary = "computes leading digits once a block, and shuffles the rest from a table",
    .from_ranks =
        [](Spelling spelling, State start) {
          return HWY_DYNAMIC_DISPATCH(make_fused_decimal)(spelling, start);
        },
    .uses_simd = true,
    .format = Format::dec,
};

}  // namespace gray
#endif
