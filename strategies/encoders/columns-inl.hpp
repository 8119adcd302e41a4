// The step that both SIMD encoders share: spreading the bits of a state over a vector of bytes.
// Highway includes this once for each target, hence the guard that toggles.
#if defined(GRAY_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAY_COLUMNS_INL
#undef GRAY_COLUMNS_INL
#else
#define GRAY_COLUMNS_INL
#endif

#include <hwy/highway.h>

#include "encoders/columns.hpp"

HWY_BEFORE_NAMESPACE();
namespace gray::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using ByteTag = hn::ScalableTag<std::uint8_t>;
using Bytes = hn::Vec<ByteTag>;

/// `toggle` in each lane whose Column (`byte`, `bit`) is set in the state, and 0 elsewhere.
HWY_INLINE Bytes toggles(State state, Bytes byte, Bytes bit, Bytes toggle) {
  const ByteTag d;
#if HWY_TARGET == HWY_SCALAR  // one lane, which cannot hold a state
  const Bytes picked = hn::Set(d, static_cast<std::uint8_t>(state >> 8 * hn::GetLane(byte)));
#else
  const Bytes everywhere = hn::BitCast(d, hn::Set(hn::Repartition<State, ByteTag>(), state));
  const Bytes picked = hn::TableLookupBytes(everywhere, byte);
#endif
  return hn::IfThenZeroElse(hn::Eq(hn::And(picked, bit), hn::Zero(d)), toggle);
}

}  // namespace gray::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
