// emit/<strategy or fused>/<sink>/n:N: the whole pipeline, as `gray emit N --threads 1` runs it.
#include <fmt/format.h>

#include "gray/simd.hpp"
#include "suite/families/shared/output_row.hpp"
#include "suite/harness/expected_states.hpp"
#include "suite/harness/family.hpp"

namespace gray::suite {
namespace {

// With a pipe or a file, the writer takes nearly all of the time, whatever makes the text. So only
// a few sources are timed there.
Sizes sizes_for(const OutputSink& sink, std::string_view source, bool from_ranks) {
  const bool to_null = sink.kind == SinkKind::null;
  const bool to_pipe = sink.kind == SinkKind::pipe;
  if (sink.is_file() && !from_ranks && source != "simd") return {};
  Sizes sizes{.standalone = {20, 24}};
  if (to_null || (to_pipe && from_ranks)) sizes.standalone.push_back(30);
  if (to_null || from_ranks || source == "simd") sizes.full = {24};
  if (to_null && from_ranks) sizes.full.push_back(30);
  if (to_null || from_ranks) sizes.quick = {20};
  return sizes;
}

// `source` is a strategy or an encoder that works from ranks.
void add_source(const Settings& settings, Rows& rows, std::string_view source, Emission job) {
  const bool from_ranks = job.strategy == nullptr;
  for (const SinkKind kind : sink_kinds) {
    const OutputSink sink{kind, settings.scratch};
    const Sizes sizes = sizes_for(sink, source, from_ranks);
    if (sizes.standalone.empty()) continue;
    const std::string_view likely_writer = kind == SinkKind::pipe ? "vmsplice" : "write";
    for (const Size& size : settings.sizes_or(sizes)) {
      const int n = size.n;
      job.spelling = {n};
      const bool seeks = from_ranks || job.strategy->can_seek;
      Slicing samples = output_slicing(likely_writer, sink, state_count(n), n + 1);
      if (!seeks)
        samples = {
            .steps = samples.steps, .min_steps = samples.steps, .kinds = SliceKinds::all_alike};
      Row row = output_row(
          fmt::format("emit/{}/{}/n:{}", source, sink.name(), n), size.presets,
          {.n = n,
           .sink = sink,
           .open = [](const Destination& to,
                      WriterOptions options) { return open_writer("auto", to, options); },
           .feed = [job, kind] { return emitting(job, kind); },
           .samples = samples,
           .label = fmt::format("{} encoder={} ", simd_target(), from_ranks ? source : "simd")});
      row.require = [require_output = row.require, job] {
        require_memory_to_verify(job.spelling.n, job.strategy);
        require_output();
      };
      rows.push_back(std::move(row));
    }
  }
}

}  // namespace

Family emit_family(const Settings& settings) {
  Family family{
      .name = "emit",
      .title = "The whole pipeline",
      .lead =
          "Strategy, encoder and the default writer together, as gray emit --threads 1 runs "
          "them. /dev/null never reads its bytes, so there only making them counts.",
      .contestants = contestants_from(settings.strategies),
      .ratios = {{"emit/fused/null", "limit/store_l2"}, {"emit/fused/file", "limit/file"}},
  };
  set_code(family.contestants, "gray emit 24 --threads 1 --strategy {contestant}");
  for (const SinkKind kind : sink_kinds) {
    const OutputSink sink{kind, {}};
    family.jobs.push_back(
        {fmt::format("emit-{}", sink.name()), fmt::format("Run gray emit to {}", sink.in_words()),
         fmt::format("emit/{{contestant}}/{}/n:{{n}}", sink.name()), sink.ceiling(),
         kind == SinkKind::null ? Prominence::headline : Prominence::shown});
  }
  for (const Encoder& encoder : settings.encoders) {
    if (encoder.from_ranks == nullptr) continue;
    family.contestants.push_back(
        {std::string(encoder.name), std::string(encoder.summary), "",
         fmt::format("gray emit 24 --threads 1 --encoder {}", encoder.name)});
    add_source(settings, family.rows, encoder.name,
               {.spelling = {}, .ranks = {}, .encoder = &encoder});
  }
  for (const Strategy& strategy : settings.strategies) {
    add_source(settings, family.rows, strategy.name,
               {.spelling = {}, .ranks = {}, .strategy = &strategy});
  }
  return family;
}

}  // namespace gray::suite
