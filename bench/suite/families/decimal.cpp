// decimal/<encoder>/n:N: a fixed number of N-bit states to decimal lines, in a 16 KiB buffer.
#include "suite/families/shared/encoding_row.hpp"

namespace gray::suite {

Family decimal_family(const Settings& settings) {
  Family family{
      .name = "decimal",
      .title = "Decimal numbers",
      .lead = "Each writes states as decimal lines, into a buffer in the L1 cache.",
      .unit = "numbers",
      .jobs = {{"decimal", "Turn states into decimal", "decimal/{contestant}/n:{n}",
                "limit/store_l1", Prominence::headline, 30}},
      .contestants = contestants_from(settings.decimal_encoders),
      .usual = "snprintf",
      .ratios = {{"decimal/fused", "decimal/to_chars", /*also_at_worst=*/true},
                 {"decimal/lut", "decimal/to_chars"}},
  };
  set_code(family.contestants, "gray emit 30 --format dec --encoder {contestant}");
  const std::vector all{16, 20, 24, 30, 32};
  for (const Encoder& encoder : settings.decimal_encoders) {
    for (const Size& size : settings.sizes_or({all, all, {30}})) {
      family.rows.push_back(encoding_row(family.name, encoder, size));
    }
  }
  return family;
}

}  // namespace gray::suite
