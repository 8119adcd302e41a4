// encode/<encoder>/n:N: a fixed number of N-bit states to text, in a 16 KiB buffer.
#include "suite/families/shared/encoding_row.hpp"

namespace gray::suite {

Family encode_family(const Settings& settings) {
  Family family{
      .name = "encode",
      .title = "Encoders",
      .lead = "Each encoder turns states into lines of O and X, into a buffer in the L1 cache.",
      .chart = "encoders",
      // Encoders are timed up to n=32, but are shown at 30 like the other jobs.
      .jobs = {{"encode", "Turn states into text", "encode/{contestant}/n:{n}", "limit/store_l1",
                Prominence::overview, 30}},
      .contestants = contestants_from(settings.encoders),
      .usual = "per_char",
      .curves = {{"widths",
                  "Encoders at each width",
                  Curve::Kind::rate_by_size,
                  "n, the letters in a line",
                  {"encode"}}},
      .ratios = {{"encode/simd", "encode/per_char"},
                 {"encode/fused", "limit/store_l1", /*also_at_worst=*/true}},
  };
  set_code(family.contestants, "gray emit 30 --encoder {contestant}");
  const std::vector all{8, 12, 15, 16, 20, 24, 28, 30, 31, 32};
  for (const Encoder& encoder : settings.encoders) {
    for (const Size& size : settings.sizes_or({all, all, {8, 16, 24, 30}})) {
      family.rows.push_back(encoding_row(family.name, encoder, size));
    }
  }
  return family;
}

}  // namespace gray::suite
