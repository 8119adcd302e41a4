#include "suite/harness/family.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace gray::suite {

std::vector<Size> Settings::sizes_or(const Sizes& own) const {
  std::vector<Size> chosen;
  for (const int n : sizes) chosen.push_back({n, {}});
  for (int n = 1; sizes.empty() && n <= max_loop_bits; ++n) {
    const auto in = [n](const std::vector<int>& list) {
      return std::count(list.begin(), list.end(), n) != 0;
    };
    const Presets presets{in(own.standalone), in(own.full), in(own.quick)};
    if (presets.standalone || presets.full || presets.quick) chosen.push_back({n, presets});
  }
  return chosen;
}

void set_code(std::vector<Contestant>& contestants, std::string_view pattern,
              const std::map<std::string, std::string>& own) {
  for (Contestant& each : contestants) {
    each.code = own.contains(each.name) ? own.at(each.name) : pattern;
    boost::replace_all(each.code, "{contestant}", each.name);
  }
}

std::vector<int> thread_counts() {
  std::vector<int> counts;
  for (int threads = 1; threads < available_threads(); threads *= 2) counts.push_back(threads);
  counts.push_back(available_threads());
  return counts;
}

}  // namespace gray::suite
