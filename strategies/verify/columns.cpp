#include "verify/columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>

#include "verify/bad_text.hpp"
#include "verify/values.hpp"
#include "verify/vocabulary.hpp"

namespace gray {
namespace {

using Places = std::vector<std::size_t>;

class Chooser {
 public:
  Chooser(const Table& table, const Subject& subject) : table_(table), subject_(subject) {}

  Column choose() const {
    const std::size_t place = subject_.column ? find(*subject_.column) : infer();
    const std::size_t span = starts_bits(place) ? subject_.spelling.n : 1;
    const std::string name =
        span == 1 ? "column " + label(place)
                  : fmt::format("columns {} to {}", label(place), label(place + span - 1));
    const Places numbered = where([this](std::size_t at) {
      return may_name_an_index(at) && !cells(at).empty() && is_number(cells(at).front());
    });
    const bool has_header = !table_.names.empty();
    Column column{name, table_.delimiter, place, span, table_.columns.size(), has_header, {}};
    if (!numbered.empty()) column.index = numbered.front();
    return column;
  }

 private:
  const Words& cells(std::size_t place) const { return table_.columns[place]; }
  std::string_view name(std::size_t place) const {
    return table_.names.empty() ? "" : table_.names[place];
  }
  std::string label(std::size_t place) const {
    return name(place).empty() ? std::to_string(place + 1) : quote(name(place));
  }
  std::string labels(const Places& places) const {
    constexpr std::size_t shown = 2 * max_bits + 8;
    std::vector<std::string> list;
    for (const std::size_t place : places) list.push_back(label(place));
    list.resize(std::min(list.size(), shown));
    return fmt::format("{}{}", fmt::join(list, ", "), places.size() > shown ? ", ..." : "");
  }

  template <class Test>
  Places where(Test test) const {
    Places places;
    for (std::size_t place = 0; place < table_.columns.size(); ++place) {
      if (test(place)) places.push_back(place);
    }
    return places;
  }
  Places all() const {
    return where([](std::size_t) { return true; });
  }

  bool may_name_an_index(std::size_t place) const {
    return !table_.names.empty() && (name(place).empty() || names_an_index(name(place)));
  }

  // A walk never counts up for long. A list may, so there the name must agree.
  bool is_index(std::size_t place) const {
    if (!subject_.is_list()) return nearly_counts_up(cells(place));
    return (table_.names.empty() || may_name_an_index(place)) && counts_up(cells(place));
  }

  bool holds_values(std::size_t place, Spelling spelling) const {
    const auto is_value = [spelling](auto cell) {
      return value_of(word_of(cell, spelling), spelling).has_value();
    };
    return 2 * std::ranges::count_if(cells(place), is_value) >= std::ssize(cells(place));
  }

  // Whether n columns of bits begin here. In a list of numbers, 0 and 1 are states.
  bool starts_bits(std::size_t place) const {
    const Spelling spelling = subject_.spelling;
    const bool may =
        spelling.has_letters() || (!subject_.is_list() && spelling.states_are_numbers());
    return may && spelling.n > 1 && place + spelling.n <= table_.columns.size() &&
           std::ranges::all_of(std::span(table_.columns).subspan(place, spelling.n), holds_bits);
  }

  // The places where states may begin. A run of bits that does not divide by n may begin anywhere.
  Places candidates() const {
    const std::size_t n = subject_.spelling.n;
    Places places;
    for (std::size_t place = 0; place < table_.columns.size(); ++place) {
      if (starts_bits(place)) {
        std::size_t run = n;
        while (starts_bits(place + run - n + 1)) ++run;
        for (std::size_t at = 0; at + n <= run; at += run % n == 0 ? n : 1) {
          places.push_back(place + at);
        }
        place += run - 1;
      } else if (!is_index(place) && holds_values(place, subject_.spelling)) {
        places.push_back(place);
      }
    }
    return places;
  }

  // Whether the walk may be in another column, in another format: "binary" beside decimal "gray".
  bool has_rival(std::size_t place) const {
    if (subject_.is_list()) return !subject_.spelling.has_letters();
    if (starts_bits(place) || is_like_a_walk(cells(place), subject_.spelling)) return false;
    const int n = subject_.spelling.n;
    return std::ranges::any_of(all(), [&](std::size_t at) {
      return at != place && !is_index(at) &&
             (holds_values(at, {n, Format::dec}) || holds_values(at, {n, Format::bits}));
    });
  }

  std::size_t infer() const {
    if (subject_.is_list() && table_.delimiter != ' ') {
      const Places named = where([this](std::size_t at) { return names_a_state(name(at)); });
      if (named.size() == 1) return named.front();
    }
    const Places likely = candidates();
    if (likely.size() == 1 && !has_rival(likely.front())) return likely.front();
    const Places others = where([this](std::size_t at) { return !is_index(at); });
    if (others.size() == 1) return others.front();
    if (others.empty() && !subject_.is_list()) {  // a walk of two states, or one that is wrong
      return std::ranges::max(all(), {}, [this](std::size_t at) {
        return std::pair(subject_.values_among(cells(at)), at);
      });
    }
    const Places listed = likely.size() > 1 ? likely : all();
    const bool has_bits = std::ranges::any_of(listed, [this](auto at) { return starts_bits(at); });
    throw BadText(table_.line,
                  fmt::format("cannot tell which of the columns {} holds the states{}; give {} {}",
                              labels(listed), has_bits ? ", or their first bit" : "",
                              subject_.column_option(),
                              table_.names.empty()
                                  ? "NUMBER or, if the rows hold states alone, put one on each line"
                                  : "NAME or, if this line is a title, start it with #"));
  }

  std::size_t find(const std::string& wanted) const {
    const std::string bare(trim(wanted));
    const Places found = where([&](std::size_t at) {
      if (is_number(wanted)) return wanted == std::to_string(at + 1);
      return !bare.empty() && strcasecmp(std::string(trim(name(at))).c_str(), bare.c_str()) == 0;
    });
    if (found.size() == 1) return found.front();
    throw BadText(
        table_.line,
        fmt::format("{} {} matches {} of the columns {}; give a number from 1 to {}",
                    subject_.column_option(), quote(wanted), found.empty() ? "none" : "several",
                    labels(all()), table_.columns.size()));
  }

  const Table& table_;
  const Subject& subject_;
};

}  // namespace

Column choose_column(const Table& table, const Subject& subject) {
  return Chooser(table, subject).choose();
}

bool holds_bits(const Words& cells) {
  return is_most(std::ranges::count_if(cells, is_bit), cells.size());
}

}  // namespace gray
