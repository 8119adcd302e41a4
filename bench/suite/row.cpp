#include "suite/row.hpp"

#include <algorithm>

#include "gray/error.hpp"
#include "gray/simd.hpp"
#include "gray/threads.hpp"

namespace gray::suite {
namespace {

using Duration = Stopwatch::Clock::duration;

Duration time_a_slice(const Row& row) {
  const Slicing& slicing = row.slicing;
  const Ranks slice{0, std::min(std::max(slicing.least, 4 * slicing.settling), slicing.steps)};
  const ThreadsAwake threads(row);
  return time_once(*row.start(), slice);
}

// Picks among the means once, when first asked, by the best of three turns each.
class Fastest {
 public:
  explicit Fastest(Rows means) : means_(std::move(means)) {}

  /// Keeps the means that can run here. Call it before row().
  void require() {
    std::optional<std::string> obstacle;
    Rows usable;
    for (const Row& row : means_) {
      obstacle = row.obstacle();
      if (!obstacle) usable.push_back(row);
    }
    if (usable.empty()) throw Unavailable(obstacle.value_or(""));
    means_ = std::move(usable);
    fastest_.reset();
  }

  const Row& row() {
    if (!fastest_) fastest_ = race();
    return means_[*fastest_];
  }

 private:
  std::size_t race() const {
    std::vector best(means_.size(), Duration::max());
    for (std::size_t turn = 0; turn < 3 * means_.size(); ++turn) {
      const std::size_t index = turn % means_.size();
      best[index] = std::min(best[index], time_a_slice(means_[index]));
    }
    return std::min_element(best.begin(), best.end()) - best.begin();
  }

  Rows means_;
  std::optional<std::size_t> fastest_;
};

}  // namespace

std::optional<std::string> Row::obstacle() const {
  try {
    if (threads > 1) {
      require_threads(threads);
      rest_threads();
    }
    if (require) require();
    return std::nullopt;
  } catch (const Unavailable& reason) {
    return reason.what();
  }
}

ThreadsAwake::ThreadsAwake(const Row& row) : threads_(row.threads) {
  if (threads_ == 1) return;
  const Team team;
#pragma omp parallel num_threads(threads_)
  team.spread();
}

ThreadsAwake::~ThreadsAwake() {
  if (threads_ > 1) rest_threads();
}

void add_ceiling(Rows& rows, const std::string& name, Rows means) {
  const auto fastest = std::make_shared<Fastest>(means);
  Row ceiling = means.front();
  ceiling.name = name;
  ceiling.require = [fastest] { fastest->require(); };
  ceiling.verify = [fastest] { fastest->row().verify(); };
  ceiling.start = [fastest] { return fastest->row().start(); };
  for (Row& row : means) {
    row.name = name + "/" + row.name;
    row.plans = {.listed = false, .full = false, .quick = false};
    ceiling.means.push_back(row.full_name());
    rows.push_back(std::move(row));
  }
  rows.push_back(std::move(ceiling));
}

std::string simd_label(bool uses_simd) { return uses_simd ? simd_target() : ""; }

}  // namespace gray::suite
