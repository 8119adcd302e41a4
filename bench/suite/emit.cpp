// emit/<strategy or fused>/<sink>/n:N: the whole pipeline, as `gray emit N --threads 1` runs it.
#include "gray/emit.hpp"

#include <fmt/format.h>

#include "gray/simd.hpp"
#include "suite/output_row.hpp"
#include "suite/reference.hpp"

namespace gray::suite {
namespace {

// `source` is a strategy or an encoder that works from ranks.
void add_source(const Settings& settings, Rows& rows, std::string_view source, Emission job) {
  const bool fast = job.strategy == nullptr;
  for (const Outlet::Kind kind : outlet_kinds) {
    // Behind a real sink the writer is the whole cost, so one source is enough at the large size.
    const Outlet outlet{kind, settings.scratch};
    const bool to_30 = kind == Outlet::Kind::null || (kind == Outlet::Kind::pipe && fast);
    if (outlet.is_file() && !fast && source != "simd") continue;
    for (const int n : settings.sizes_or(to_30 ? std::vector{20, 24, 30} : std::vector{20, 24})) {
      job.spelling = {n};
      job.ranks = closed_walk(n);
      Row row = output_row(
          fmt::format("emit/{}/{}/n:{}", source, outlet.name(), n),
          {.n = n,
           .outlet = outlet,
           .open = [](const Destination& to,
                      WriterOptions options) { return open_writer("auto", to, options); },
           .feed = [job](Writer& writer, int /*threads*/) { emit(job, writer); },
           .may_use_threads = false,
           .label = fmt::format("{} encoder={} ", simd_target(), fast ? source : "simd")});
      row.require = [require_outlet = row.require, job] {
        require_reference(job.spelling.n, job.strategy);
        require_outlet();
      };
      rows.push_back(std::move(row));
    }
  }
}

}  // namespace

void add_emit_rows(const Settings& settings, Rows& rows) {
  for (const Encoder& encoder : settings.encoders) {
    if (encoder.from_ranks == nullptr) continue;
    add_source(settings, rows, encoder.name, {.spelling = {}, .ranks = {}, .encoder = &encoder});
  }
  for (const Strategy& strategy : settings.strategies) {
    add_source(settings, rows, strategy.name, {.spelling = {}, .ranks = {}, .strategy = &strategy});
  }
}

}  // namespace gray::suite
