// gray merge: joins the parts of a computation that `gray compute --shard` did apart.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.hpp"
#include "gray/error.hpp"
#include "part_file.hpp"

namespace gray::cli {
namespace {

class Merger {
 public:
  void add(const Part& part, const std::string& path) {
    if (!computation_) begin(part, path);
    require_same_job(part, path);
    std::string& source = source_of_shard_[part.shard];
    if (!source.empty()) {
      throw Error(fmt::format("part {}/{} is there twice, in {} and in {}", part.shard, part.shards,
                              source, path));
    }
    source = path;
    computation_->join(totals_, part.totals);
  }

  Report report(const compute::Task& task) const {
    require_all_parts();
    return computation_->report(totals_, task);
  }

 private:
  void begin(const Part& part, const std::string& path) {
    first_ = part;
    computation_ = prepare(part.question, {path, part.input});
    source_of_shard_.resize(part.shards);
  }

  void require_same_job(const Part& part, const std::string& path) const {
    const auto refuse = [&](std::string_view difference) {
      throw Error(fmt::format("{} is from another job than {}: it has {}", path,
                              source_of_shard_[first_.shard], difference));
    };
    if (part.question != first_.question) refuse("another workload or other options");
    if (part.shards != first_.shards) {
      refuse(fmt::format("{} parts, not {}", part.shards, first_.shards));
    }
    // Two copies of a file may differ in their comments or line ends.
    if (part.input != first_.input &&
        prepare(part.question, {path, part.input})->numbers() != computation_->numbers()) {
      refuse("another matrix");
    }
    if (part.method != computation_->method()) {
      throw Error(
          fmt::format("{} was computed in another way than this build of gray does it: "
                      "merge it with the build that made it",
                      path));
    }
  }

  void require_all_parts() const {
    constexpr std::size_t most_listed = 20;
    std::vector<std::size_t> missing;
    for (std::size_t shard = 0; shard < first_.shards; ++shard) {
      if (source_of_shard_[shard].empty()) missing.push_back(shard);
    }
    if (missing.empty()) return;
    const std::span listed = std::span(missing).first(std::min(missing.size(), most_listed));
    throw Error(fmt::format("missing {} of the {} parts: {}{}", missing.size(), first_.shards,
                            fmt::join(listed, ", "), missing.size() > most_listed ? ", ..." : ""));
  }

  Part first_;
  std::unique_ptr<Computation> computation_;
  std::vector<std::string> source_of_shard_;  // empty for a shard that has not been seen
  compute::Totals totals_;
};

Exit run(const Arguments& arguments) {
  const compute::Task task = task_for(arguments);
  Merger merger;
  for (const std::string& path : arguments.all("PART...")) {
    read_parts(path, [&](const Part& part) { merger.add(part, path); });
  }
  return print_report(merger.report(task), arguments);
}

}  // namespace

Command merge_command() {
  return {
      "merge",
      "Join the parts that `compute --shard` wrote",
      {{"PART...", "Files of one or more parts each, in any order; - is stdin"},
       threads_option,
       json_flag},
      run,
      {"for i in 0 1; do echo 7 | gray compute permanent --shard $i/2; done |", "  gray merge -"},
  };
}

}  // namespace gray::cli
