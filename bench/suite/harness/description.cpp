// Strings are written with fmt's {:?}, which quotes and escapes printable text just as JSON does.
//
// Stored files and the scripts depend on the keys, so some differ from the names in C++: "billing"
// is Job::prominence, for example, and "means" is Row::candidate_rows.
#include "suite/harness/description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <iostream>

#include "gray/error.hpp"

namespace gray::suite {
namespace {

template <class List>
std::string json_list(const List& list);

std::string json(const std::string& text) { return fmt::format("{:?}", text); }

std::string json(const Job& job) {
  constexpr std::array levels{"minor", "shown", "headline", "overview"};
  return fmt::format(R"({{"key":{:?},"title":{:?},"rows":{:?},"ceiling":{:?},"billing":"{}",)"
                     R"("n":{},"threads":{},"ceiling_from":{},"ceiling_per_thread":{},)"
                     R"("note":{:?}}})",
                     job.key, job.title, job.rows, job.ceiling,
                     levels.at(static_cast<int>(job.prominence)), job.n, job.threads,
                     job.ceiling_from, job.ceiling_per_thread, job.note);
}

std::string json(const Contestant& contestant) {
  return fmt::format(R"({{"name":{:?},"summary":{:?},"tag":{:?},"code":{:?}}})", contestant.name,
                     contestant.summary, contestant.tag, contestant.code);
}

std::string json(const Curve& curve) {
  constexpr std::array kinds{"time_by_size", "rate_by_size", "rate_by_buffer", "gain_by_threads"};
  return fmt::format(R"({{"file":{:?},"title":{:?},"kind":"{}","axis":{:?},"jobs":{}}})",
                     curve.file, curve.title, kinds.at(static_cast<int>(curve.kind)), curve.axis,
                     json_list(curve.jobs));
}

std::string json(const Ratio& ratio) {
  return fmt::format(R"({{"top":{:?},"bottom":{:?},"also_at_worst":{}}})", ratio.top, ratio.bottom,
                     ratio.also_at_worst);
}

std::string json(const Family& family) {
  return fmt::format(R"({{"name":{:?},"title":{:?},"lead":{:?},"unit":{:?},"chart":{:?},)"
                     R"("jobs":{},"contestants":{},"usual":{:?},"curves":{},"ratios":{}}})",
                     family.name, family.title, family.lead, family.unit,
                     family.chart.empty() ? family.name : family.chart, json_list(family.jobs),
                     json_list(family.contestants), family.usual, json_list(family.curves),
                     json_list(family.ratios));
}

std::string json(const Row& row) {
  const Slicing& slicing = row.slicing;
  return fmt::format(R"({{"name":{:?},"n":{},"items":{},"bytes":{},"means":{},"unavailable":{:?},)"
                     R"("listed":{},"full":{},"quick":{},"threads":{},"delivers":{},)"
                     R"("steps":{},"least":{},"settling":{},"seeks":{},"buffers":[{}]}})",
                     row.full_name(), row.n, row.items, row.bytes, json_list(row.candidate_rows),
                     row.why_unavailable().value_or(""), row.presets.standalone, row.presets.full,
                     row.presets.quick, row.threads, row.writes_output, slicing.steps,
                     slicing.min_steps, slicing.warm_up_steps, slicing.can_seek,
                     fmt::join(row.buffer_sizes, ","));
}

template <class List>
std::string json_list(const List& list) {
  std::vector<std::string> items;
  items.reserve(list.size());
  for (const auto& item : list) items.push_back(json(item));
  return fmt::format("[{}]", fmt::join(items, ","));
}

}  // namespace

void record_families(std::span<const Family> families) {
  benchmark::AddCustomContext("gray_families", json_list(families));
}

void print_description(std::span<const Family> families) {
  Rows rows;
  for (const Family& family : families) {
    rows.insert(rows.end(), family.rows.begin(), family.rows.end());
  }
  record_families(families);
  benchmark::AddCustomContext("gray_rows", json_list(rows));
  benchmark::JSONReporter reporter;
  reporter.ReportContext({});
  reporter.Finalize();
  if (!std::cout.flush()) throw Error("cannot write to standard output");
}

}  // namespace gray::suite
