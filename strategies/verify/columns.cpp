#include "verify/columns.hpp"

#include "verify/numbering.hpp"
#include "verify/vocabulary.hpp"

namespace gray {
namespace {

using Places = std::vector<std::size_t>;

// Picks the column of states.
struct Chooser {
  const Table& table;
  const Subject& subject;

  std::string label(std::size_t place) const {
    return table.name(place).empty() ? std::to_string(place + 1) : quote(table.name(place));
  }

  std::string labels(const Places& places) const {
    constexpr std::size_t longest = 600;
    std::string list;
    for (const std::size_t place : places) list += (list.empty() ? "" : ", ") + label(place);
    return list.size() > longest ? list.substr(0, longest) + "..." : list;
  }

  // The columns that pass the test. One with neither a name nor a filled cell is no column.
  template <class Test>
  Places where(Test test) const {
    Places places;
    for (std::size_t at = 0; at < table.width; ++at) {
      const bool is_void = all_of(table.column(at), &std::string_view::empty);
      if ((!is_void || !table.name(at).empty()) && test(at)) places.push_back(at);
    }
    return places;
  }
  Places all() const {
    return where([](std::size_t) { return true; });
  }

  bool may_be_named_index(std::size_t place) const {
    return table.name(place).empty() || names_an_index(table.name(place));
  }

  // A walk never counts up for long. A list may, so there the column's name must agree.
  bool is_index(std::size_t place) const {
    if (!subject.is_list()) return nearly_counts_up(table.column(place));
    return may_be_named_index(place) && counts_up(table.column(place));
  }

  bool holds_values(std::size_t place, Spelling spelling) const {
    return 2 * Subject{spelling}.values_among(table.column(place)) >= table.rows.size();
  }

  // How many columns of bits begin here, or 0 if too few for a state. In a list of numbers, 0 and 1
  // are states and not bits.
  std::size_t bits_from(std::size_t place) const {
    const Spelling spelling = subject.spelling;
    if (!spelling.has_letters() && (subject.is_list() || !spelling.states_are_numbers())) return 0;
    int run = 0;
    while (place + run < table.width && holds_bits(table.column(place + run))) ++run;
    const auto is_ticked = [&](const Record& row) {  // notes that are all "x" make no walk
      return row.cell(place) == "x" && row.cell(place + 1) == "x";
    };
    if (!subject.is_list() && all_of(table.rows, is_ticked)) return 0;
    return spelling.n > 1 && run >= spelling.n ? run : 0;
  }

  // The places where states may begin. A run of bits that does not divide by n may begin anywhere.
  Places candidates() const {
    const std::size_t n = subject.spelling.n;
    Places places;
    for (std::size_t place = 0; place < table.width; ++place) {
      const std::size_t run = bits_from(place);
      for (std::size_t at = 0; at + n <= run; at += run % n == 0 ? n : 1) {
        places.push_back(place + at);
      }
      if (run != 0) {
        place += run - 1;
      } else if (!is_index(place) && holds_values(place, subject.spelling)) {
        places.push_back(place);
      }
    }
    return places;
  }

  // Whether the header may be a title with a comma in it, and the notes bad entries: "101, NaN".
  bool may_be_a_plain_list() const {
    const bool has_index = any_of(all(), [this](std::size_t at) { return is_index(at); });
    if (has_index || table.dialect.framed || table.dialect.padded) return false;
    return any_of(table.rows, [this](const Record& row) {
      const auto is_bad = [this](auto cell) {
        return is_mistyped(cell) && !subject.is_value(cell);
      };
      const bool has_bad_entry = row.spaced && any_of(row.cells, is_bad);
      return row.filled() > 1 && (has_bad_entry || table.rows[0].cells.size() == 1);
    });
  }

  // Whether the walk may be in another column, in another format: "binary" beside decimal "gray".
  bool has_rival(std::size_t place) const {
    if (subject.is_list()) return !subject.spelling.has_letters() || may_be_a_plain_list();
    if (bits_from(place) != 0 || subject.is_like_a_walk(table.column(place))) return false;
    const int n = subject.spelling.n;
    return any_of(all(), [&](std::size_t at) {
      return at != place && !is_index(at) &&
             (holds_values(at, {n, Format::dec}) || holds_values(at, {n, Format::bits}));
    });
  }

  std::size_t infer() const {
    const Places named = where([this](std::size_t at) { return names_a_state(table.name(at)); });
    if (subject.is_list() && !table.dialect.padded && named.size() == 1) return named[0];
    const Places likely = candidates();
    if (likely.size() == 1 && !has_rival(likely[0])) return likely[0];
    const Places others = where([this](std::size_t at) { return !is_index(at); });
    if (others.size() == 1) return others[0];
    if (others.empty() && !subject.is_list() && !all().empty()) {
      // All columns count up, as a walk of two states does. Take the last with the most states.
      return std::ranges::max(all(), {}, [this](std::size_t at) {
        return std::pair(subject.values_among(table.column(at)), at);
      });
    }
    const Places listed = likely.size() > 1 ? likely : all();
    const bool has_bits = any_of(listed, [this](auto at) { return bits_from(at); });
    throw BadText(table.line, "cannot tell which of the columns {} holds the states{}; give {} {}",
                  labels(listed), has_bits ? ", or their first bit" : "", subject.column_option(),
                  table.names.empty()
                      ? "NUMBER or, if the rows hold states alone, put one on each line"
                      : "NAME or, if this line is a title, start it with #");
  }

  std::size_t find(const std::string& wanted) const {
    const Places found = where([&](std::size_t at) {
      return wanted == std::to_string(at + 1) || subject.wants(table.name(at));
    });
    if (found.size() == 1) return found[0];
    throw BadText(table.line, "{} {} matches {} of the columns {}; give a name or a number from 1",
                  subject.column_option(), quote(wanted), found.empty() ? "none" : "several",
                  labels(all()));
  }
};

}  // namespace

Column::Column(const Table& table, const Subject& subject)
    : dialect(table.dialect),
      width_(table.width),
      has_header_(table.has_header()),
      begins_with_text_(table.begins_with_text) {
  const Chooser chooser{table, subject};
  place = subject.column ? chooser.find(*subject.column) : chooser.infer();
  span = chooser.bits_from(place) == 0 ? 1 : subject.spelling.n;
  name = (span == 1 ? "column " : "columns ") + chooser.label(place);
  if (span > 1) name += " to " + chooser.label(place + span - 1);
  const Places numbered = chooser.where([&](std::size_t at) {
    return chooser.may_be_named_index(at) && is_number(table.rows[0].cell(at));
  });
  if (!table.names.empty() && !numbered.empty() && numbered[0] != place) index_ = numbered[0];
  const auto full = std::ranges::find(table.rows, width_, [](auto& row) { return row.width(); });
  if (full != table.rows.end()) shape_ = shape_of(*full);
}

bool Column::is_clear(const Table& table, const Subject& subject) try {
  return Column(table, subject).word_in(table.rows.front(), subject).has_value();
} catch (const BadText&) {
  return false;
}

// A line that starts with # may be a comment, or a row such as "#1 sensor,5". In a walk it is a row
// if it fits a table that begins with a column of text. A list is refused if it is in doubt.
bool Column::is_comment(const Record& row, const Subject& subject) const {
  if (!row.is_marked()) return false;
  if (row.cells.size() < std::max<std::size_t>(place + span, 2)) return true;
  const bool has_state = subject.is_data(row.cells[place].substr(place == 0 ? 1 : 0));
  const bool is_short = row.cells.size() < width_ && trim(row.text).starts_with("# ");
  if (!has_state && (place == 0 || row.spaced || is_short)) return true;
  if (row.spaced && row.width() > width_) return true;  // a sentence with commas
  const bool may_be_text = begins_with_text_ && place != 0;
  if (!subject.is_list()) return !may_be_text;
  const bool is_like_a_tag = row.cells[0].starts_with('#') && !trim(row.text).starts_with("# ");
  if (!may_be_text && !is_like_a_tag) return true;
  refuse(row, "may be a row or a comment; put its first cell in quotes, or remove the line");
}

std::optional<std::string> Column::word_in(const Record& row, const Subject& subject) const {
  if (!row.fault.empty()) refuse(row, row.fault);
  if (row.is_empty() || is_comment(row, subject)) return std::nullopt;
  const std::size_t width = row.width(place);
  if (width > width_ && (has_header_ || !is_prose(row.cells[width_]))) {
    refuse(row, fmt::format("has {} cells, and the table has {} columns", width, width_));
  }
  if (row.cell(place).empty()) refuse(row, "has nothing in " + name + "; start a remark with #");
  if (span == 1) return word_of(row.cells[place], subject.spelling);
  std::string letters;
  for (std::size_t at = place; at < place + span; ++at) {
    if (!is_bit(row.cell(at))) refuse(row, "has " + quote(row.cell(at)) + " for a bit");
    letters += row.cells[at].front();
  }
  return letters;
}

// Which cells are words and which are numbers, up to the first word after the state.
std::vector<bool> Column::shape_of(const Record& row) const {
  std::vector<bool> shape;
  for (const std::string_view cell : row.cells) {
    if (is_prose(cell) && shape.size() > place) break;
    shape.push_back(is_prose(cell));
  }
  return shape;
}

std::string_view Column::doubt_about(const Record& row) const {
  if ((index_ && !is_number(row.cell(*index_))) || names_a_total(row.cell(0))) {
    return "may be a row of totals, and not a state; remove it, or make it like the others";
  }
  // Where spaces part the cells, an empty cell or a cell of two words shifts all those after it.
  const bool may_be_shifted = dialect.padded && row.cells.size() != width_ &&
                              (place != 0 || row.text.starts_with(' ')) && shape_of(row) != shape_;
  return may_be_shifted ? "does not line up with the other rows; put commas between the cells" : "";
}

}  // namespace gray
