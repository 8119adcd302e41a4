#include "suite/families/workload_family.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <iostream>

#include "gray/error.hpp"
#include "gray/memory.hpp"
#include "suite/families/shared/arithmetic_row.hpp"

namespace gray::suite {
namespace {

const Sizes usual_sizes{.standalone = {20, 24, 26}, .full = {20, 26}, .quick = {20}};
const Sizes variant_sizes{.standalone = {20, 26}, .full = {26}, .quick = {20}};
constexpr int most_bits_from_scratch = 24;  // in a run; beyond that a row takes many seconds
constexpr int small_sizes = 12;
constexpr Rank threaded_slice = state_count(20);  // in a shorter one, starting pieces is the work

// The instance of one size, which all methods share.
class Example {
 public:
  Example(const Workload& of, int size) : workload(of), n(size), matrix(example_matrix(of, size)) {}

  const Answer& oracle() {
    if (!oracle_) oracle_ = workload.oracle(matrix);
    return *oracle_;
  }

  // Within the tolerance, as a fraction of `scale`.
  bool agree(const Answer& a, const Answer& b, const Answer& scale) const {
    if (a.size() != b.size() || a.size() != scale.size()) return false;
    for (std::size_t i = 0; i < a.size(); ++i) {
      const bool near = std::abs(a[i] - b[i]) <= workload.tolerance * std::abs(scale[i]);
      if (a[i] != b[i] && !near) return false;
    }
    return true;
  }

  const Workload& workload;
  int n;
  Matrix matrix;

 private:
  std::optional<Answer> oracle_;
};

void expect_oracle(Example& example, const Method& method) {
  const Answer answer = example.workload.load(example.matrix)->run(method.id);
  if (example.agree(answer, example.oracle(), example.oracle())) return;
  throw Error(fmt::format("wrong result at n={}: it gives {}, and the oracle {}", example.n, answer,
                          example.oracle()));
}

// One instance can hide a fault, as a lost state does that is not the best. Small ones also give a
// mismatch that is easy to follow.
void verify_method(Example& example, const Method& method) {
  for (int n = 1; n < std::min(example.n, small_sizes + 1); ++n) {
    Example small(example.workload, n);
    expect_oracle(small, method);
  }
  expect_oracle(example, method);
}

class Looping : public Work {
 public:
  Looping(std::shared_ptr<Example> example, const Method* method)
      : example_(std::move(example)),
        method_(*method),
        instance_(example_->workload.load(example_->matrix)) {}

  void prepare(Ranks /*ranks*/) override { answer_.clear(); }

  void run(Ranks ranks, Stopwatch& watch) {
    ranks_ = ranks;
    answer_ = instance_->run(method_.id, ranks, [&watch](Rank rank) { watch.reached(rank); });
    do_not_optimize(answer_.data());
  }

  // The oracle knows only the whole, so a slice is checked by a quick method with another order.
  void check(Ranks /*ranks*/) override {
    const Method& other = methods()[method_.control ? Method::simd : Method::simd_binary];
    const Answer right = instance_->run(other.id, ranks_, {});
    if (example_->agree(answer_, right, right)) return;
    if (example_->agree(answer_, right, example_->oracle())) return;  // a slice's terms may cancel
    throw Error(fmt::format("wrong result at ranks {} to {}: it gives {}, and {} gives {}",
                            ranks_.first, ranks_.end, answer_, other.name, right));
  }

  std::map<std::string, double> counters() const override {
    std::map<std::string, double> counters;
    if (method_.uses_simd) counters["lanes"] = instance_->lanes();
    if (method_.threaded) counters["omp"] = available_threads();
    return counters;
  }

 private:
  std::shared_ptr<Example> example_;
  const Method& method_;
  std::unique_ptr<Instance> instance_;
  Ranks ranks_;
  Answer answer_;
};

SliceKinds kinds_of(const Method& method) {
  // From scratch, a state costs more the more bits it has.
  if (method.id == Method::scratch) return SliceKinds::by_popcount;
  return method.seeks ? SliceKinds::all_alike : SliceKinds::by_highest_flip;
}

std::string ceiling_name(const Workload& workload, std::string_view n) {
  return fmt::format("limit/{}/n:{}", workload.name, n);
}

void add_rows(Family& family, const Workload& workload, Size size) {
  Rows& rows = family.rows;
  const auto example = std::make_shared<Example>(workload, size.n);
  const std::unique_ptr<Instance> instance = workload.load(example->matrix);
  const Rank states = instance->ranks().size();
  for (const Method& method : methods()) {
    if (!workload.has(method.id)) continue;
    rows.push_back({
        .name = fmt::format("{}/{}/n:{}", workload.name, method.name, size.n),
        .n = size.n,
        .items = states,
        .label = simd_label(method.uses_simd && instance->lanes() > 1),
        .presets = size.presets,
        .threads = method.threaded ? available_threads() : 1,
        .wall_clock = method.threaded,
        .slicing = {.steps = states,
                    .min_steps =
                        std::min<Rank>(states, method.threaded ? threaded_slice : block_states),
                    .can_seek = method.seeks,
                    .kinds = kinds_of(method)},
        .allocated_bytes = method.id == Method::dfs ? states + states / 8 : 0,
        .verify = [example, &method] { verify_method(*example, method); },
        .make_work = work_factory<Looping>(example, &method),
    });
    Row& row = rows.back();
    if (method.id == Method::scratch && size.n > most_bits_from_scratch) row.presets.full = false;
    if (method.id == Method::dfs) row.require = [states] { require_search_memory(states); };
  }
  if (workload.least_arithmetic == nullptr) return;
  const Arithmetic arithmetic = workload.least_arithmetic(size.n);
  const std::string name = ceiling_name(workload, std::to_string(size.n));
  rows.push_back(arithmetic_row(name, arithmetic, states));
  rows.back().presets = size.presets;
  family.contestants.push_back({name, describe(arithmetic)});
}

}  // namespace

std::vector<Size> workload_sizes(const Workload& workload, const Settings& settings) {
  return settings.sizes_or(workload.is_variant ? variant_sizes : usual_sizes);
}

Matrix example_matrix(const Workload& workload, int n) {
  Random random(n);
  return workload.example(n, random);
}

Family workload_family(const Workload& workload, const Settings& settings) {
  const std::string name(workload.name);
  const auto ratio = [&name](const std::string& top, const std::string& bottom) {
    return Ratio{name + "/" + top, name + "/" + bottom};
  };
  Family family{
      .name = name,
      .title = std::string(workload.title),
      .lead =
          "Each method drives the same loop through every state. The rows marked \"no Gray order\" "
          "visit the states in another order, and so show what Gray order is worth.",
      .unit = "states",
      .jobs = {{name, std::string(workload.title), name + "/{contestant}/n:{n}"}},
      .usual = "ruler",
      .ratios = {ratio("for_each_flip", "ruler"), ratio("for_each_flip", "binary"),
                 ratio("simd", "for_each_flip"), ratio("simd", "simd_binary"),
                 ratio("openmp", "simd"), ratio("for_each_flip", "scratch")},
      .counters = {"lanes", "omp"},
  };
  Job& job = family.jobs[0];
  if (workload.least_arithmetic != nullptr) {
    job.ceiling = ceiling_name(workload, "{n}");
    job.ceiling_per_thread = true;
  }
  if (workload.is_variant) {
    job.prominence = Prominence::shown;
    family.usual = "for_each_flip";
    family.ratios = {};
  }
  for (const Method& method : methods()) {
    if (!workload.has(method.id)) continue;
    family.contestants.push_back({std::string(method.name), std::string(method.summary),
                                  method.control ? "no Gray order" : ""});
  }
  set_code(family.contestants, "",
           {{"openmp", "gray::run_on_threads(loop);"},
            {"simd", "gray::run_in_lanes(loop);"},
            {"for_each_flip", "gray::run_by_flips(loop);"}});
  for (const Size& size : workload_sizes(workload, settings)) add_rows(family, workload, size);
  return family;
}

void print_examples(const Workload& workload, const Settings& settings) {
  for (const Size& size : workload_sizes(workload, settings)) {
    Example example(workload, size.n);
    std::cout << fmt::format(R"({{"n":{},"matrix":{},"answer":{}}})", size.n, example.matrix,
                             example.oracle())
              << '\n';
  }
  if (!std::cout.flush()) throw Error("cannot write to standard output");
}

}  // namespace gray::suite
