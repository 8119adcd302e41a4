#include "encoders/choice.hpp"

#include <algorithm>

#include "encoders/flips.hpp"
#include "gray/error.hpp"

namespace gray {

const Encoder& find_encoder(std::string_view name, Spelling spelling) {
  const auto has_name = [name](std::span<const Encoder> list) {
    return std::any_of(list.begin(), list.end(),
                       [name](const Encoder& encoder) { return encoder.name == name; });
  };
  const bool decimal =
      spelling.format == Format::dec && (has_name(decimal_encoders()) || !has_name(encoders()));
  return decimal ? find_named(decimal_encoders(), name, "decimal encoder")
                 : find_named(encoders(), name, "encoder");
}

const Encoder* best_from_states(Spelling spelling) {
  if (spelling.has_letters()) return &find_encoder("simd", spelling);
  return spelling.format == Format::dec ? &find_encoder("lut", spelling) : nullptr;
}

const Encoder* best_from_ranks(Spelling spelling) {
  if (spelling.format == Format::u32) return nullptr;
  return spelling.format == Format::flips ? &fused_flips : &find_encoder("fused", spelling);
}

}  // namespace gray
