#include "suite/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "gray/error.hpp"
#include "gray/simd.hpp"

namespace gray::suite {
namespace {

void print_help() {
  fmt::print(
      "bench_gray [--gray_n=N,N,...]    sizes from 1 to 32, in place of the usual ones\n"
      "           [--gray_simd=TARGET]  force a SIMD target; see `gray list targets`\n"
      "           [--gray_scratch=DIR]  where the file rows write; by default the current folder\n"
      "and the flags of Google Benchmark:\n");
  benchmark::PrintDefaultHelp();
}

std::optional<std::string> value_of(std::string_view word, std::string_view flag) {
  if (!word.starts_with(flag) || !word.substr(flag.size()).starts_with('=')) return std::nullopt;
  return std::string(word.substr(flag.size() + 1));
}

std::vector<int> parse_sizes(const std::string& list) {
  std::vector<int> sizes;
  std::istringstream items(list + ",");
  for (std::string item; std::getline(items, item, ',');) {
    const auto n = static_cast<int>(parse_number(item, "each size in --gray_n", 1, max_bits));
    if (std::count(sizes.begin(), sizes.end(), n) == 0) sizes.push_back(n);
  }
  return sizes;
}

// Google Benchmark prints its help and exits 0 on a value that it does not like.
void reject_bad_value() { throw Error("a --benchmark_ flag has a bad value; see --help"); }

}  // namespace

Flags::Flags(std::span<char*> words, Settings& settings) {
  const char* const out_from_environment = std::getenv("BENCHMARK_OUT");
  std::string out = out_from_environment != nullptr ? out_from_environment : "";
  std::vector<char*> passed;
  for (char* const word : words) {
    if (const auto sizes = value_of(word, "--gray_n")) {
      settings.sizes = parse_sizes(*sizes);
    } else if (const auto target = value_of(word, "--gray_simd")) {
      force_simd_target(*target);
    } else if (const auto folder = value_of(word, "--gray_scratch")) {
      settings.scratch = *folder;
    } else if (const auto path = value_of(word, "--benchmark_out")) {
      out = *path;
    } else {
      passed.push_back(word);
    }
    if (std::string_view(word).starts_with("--benchmark_list_tests")) {
      const std::string value = value_of(word, "--benchmark_list_tests").value_or("true");
      lists_only = value.find_first_of("0fFnN") != 0 && value != "off";
    }
  }
  if (!std::filesystem::is_directory(settings.scratch)) {
    throw Error(fmt::format("--gray_scratch: {} is not a folder", quote(settings.scratch)));
  }

  std::string out_flag = "--benchmark_out=";
  if (!out.empty() && !lists_only) {
    results.emplace(out);
    out_flag += descriptor_path(results->destination().fd);
  }
  passed.push_back(out_flag.data());
  const bool wants_help = std::any_of(words.begin(), words.end(),
                                      [](std::string_view word) { return word == "--help"; });
  auto count = static_cast<int>(passed.size());
  benchmark::Initialize(&count, passed.data(), wants_help ? print_help : reject_bad_value);
  if (count > 1)
    throw Error(fmt::format("cannot use the argument {}; see --help", quote(passed[1])));
}

}  // namespace gray::suite
